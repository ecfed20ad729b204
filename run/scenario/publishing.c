/* The `publish` step. */
#include "run/scenario/design.h"

#include "base/hex.h"

/* A package's own address is credited with this, since the file need not name it as an account. */
#define PUBLISHER_OCTAS UINT64_C(100000000000)

static bool choose_target(design *d, const plan_step *step, const mg_package *package,
                          mg_address *sender, mg_publication_options *options, mg_error *error) {
    const mg_package_info *info = mg_package_describe(package);
    const yaml_item *given = step->given[KEY_SENDER];
    char home[MG_ADDRESS_TEXT_SIZE] = "";
    if (info->module_count > 0)
        mg_address_format(&info->modules[0].address, home);
    bool is_in_object = step->into == INTO_ACCOUNT && names_get(d->progress.moved, home, sender);
    options->target = is_in_object                 ? MG_PUBLISH_OBJECT_UPGRADE
                      : step->into == INTO_OBJECT  ? MG_PUBLISH_TO_NEW_OBJECT
                      : step->into == INTO_ACCOUNT ? MG_PUBLISH_TO_ACCOUNT
                                                   : MG_PUBLISH_TO_RESOURCE_ACCOUNT;
    options->sender = given || options->target != MG_PUBLISH_TO_ACCOUNT ? sender : NULL;
    return !options->sender || (is_in_object && !given) || names_signer(d, given, sender, error);
}

/* Later steps, and packages that depend on this one, find it by the names that it moved with. */
static bool note_move(design *d, const mg_publication *publication, const mg_package *package,
                      const mg_publication_options *options, mg_error *error) {
    const mg_address *home = mg_publication_address(publication);
    const mg_package_info *info = mg_package_describe(package);
    char text[MG_ADDRESS_TEXT_SIZE];
    for (size_t i = 0; i < info->address_count; i++) {
        if (address_equal(&info->addresses[i].address, home) &&
            !names_set(d->progress.moved, info->addresses[i].name, home, error))
            return false;
    }
    return options->target != MG_PUBLISH_TO_NEW_OBJECT ||
           names_set(d->progress.moved, mg_address_format(home, text), options->sender, error);
}

static bool run_publication(design *d, const plan_step *step, const mg_publication *publication,
                            const mg_publication_options *options, bool is_last, mg_error *error) {
    for (const mg_publication_step *part = mg_publication_steps(publication); part;
         part = part->next) {
        if (part->is_dependency && step->skips_dependencies)
            continue;
        if (!part->is_dependency && !call_add_terms(d, step, part->transaction, error))
            return false;
        if (!part->next && step->into != INTO_ACCOUNT &&
            !note_move(d, publication, part->package, options, error))
            return false;
        if (!part->next && part->kind == MG_STEP_INSTALL && step->label != NO_LABEL)
            return plan_mistake(d->plan, step, error,
                                "the package is too large for a transaction on this chain, so its "
                                "publication cannot be measured");
        if (!step_finish(d, step, mg_publication_run(part, d->chain, error), !part->next, is_last,
                         error))
            return false;
    }
    return true;
}

bool step_publish(design *d, const plan_step *step, bool is_last, mg_error *error) {
    design_package *opened = package_at(d, step->given[KEY_PUBLISH]);
    const yaml_item *seed_text = step->given[KEY_SEED];
    const yaml_item *address_name = step->given[KEY_ADDRESS_NAME];
    mg_publication_options options = {.size = sizeof options,
                                      .artifacts = step->artifacts,
                                      .address_name = address_name ? address_name->text : NULL,
                                      .fund = PUBLISHER_OCTAS,
                                      .compile = d->options->compile,
                                      .user = d->options->user};
    mg_address sender;
    buffer seed = {0};
    bool ok = ((package_update(d, opened, error) &&
                (!seed_text || scope_expand(&d->scope, seed_text->text, &seed, error))) ||
               design_at(d, step, error)) &&
              choose_target(d, step, opened->package, &sender, &options, error);
    options.seed = buffer_bytes(&seed);
    mg_publication *publication =
        ok ? mg_publication_plan(opened->package, d->chain, &options, error) : NULL;
    ok = ok && (publication || design_at(d, step, error)) &&
         run_publication(d, step, publication, &options, is_last, error);
    mg_publication_free(publication);
    buffer_free(&seed);
    return ok;
}
