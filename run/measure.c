#include "base/error.h"

#include <movegas/measure.h>
#include <movegas/package.h>
#include <movegas/profiler.h>
#include <movegas/query.h>

static bool commit(mg_chain *chain, const mg_transaction *transaction, mg_error *error) {
    mg_result *result = mg_chain_run(chain, transaction, &(mg_run_options){.keep = true}, error);
    bool ok = result &&
              (result->success || error_set(error, MG_ERROR_ARGUMENT, "%s%s%s", result->vm_status,
                                            result->detail[0] ? ": " : "", result->detail));
    mg_result_free(result);
    return ok;
}

bool mg_chain_publish(mg_chain *chain, const char *folder, mg_error *error) {
    mg_package *package = mg_package_open(folder, error);
    mg_transaction *publication = package ? mg_package_publish(package, NULL, error) : NULL;
    bool ok = publication && commit(chain, publication, error);
    mg_transaction_free(publication);
    mg_package_free(package);
    return ok;
}

mg_gaslog *mg_chain_measure(mg_chain *chain, const char *sender, const char *function_id,
                            const char *const *type_arguments, const char *const *arguments,
                            mg_error *error) {
    mg_transaction *call = mg_transaction_call(function_id, type_arguments, arguments, NULL, error);
    mg_profiler *profiler = call && mg_address_parse(sender, &call->sender, error)
                                ? mg_profiler_new(NULL, error)
                                : NULL;
    mg_gaslog *log = NULL;
    if (profiler && mg_profiler_attach(profiler, chain, error)) {
        if (commit(chain, call, error))
            log = mg_profiler_take(profiler, error);
        mg_chain_detach(chain, mg_profiler_hooks(profiler)->user);
    }
    mg_profiler_free(profiler);
    mg_transaction_free(call);
    return log;
}

static bool find_gas(mg_query *query, const char *name, uint64_t *gas, mg_error *error) {
    size_t count;
    const uint32_t *found = mg_query_find(query, name, &count, error);
    if (!found)
        return false;
    const mg_log_function *functions = mg_query_log(query)->functions;
    if (count > 1)
        return error_set(error, MG_ERROR_ARGUMENT, "'%s' matches both %s and %s", name,
                         functions[found[0]].name, functions[found[1]].name);
    const mg_listing *listing = mg_query_list(query, found[0], false, error);
    if (listing)
        *gas = listing->total.gas;
    return listing != NULL;
}

uint64_t mg_gaslog_function_gas(const mg_gaslog *log, const char *name, mg_error *error) {
    uint64_t gas = 0;
    mg_query *query = mg_query_open(log, NULL, error);
    bool found = query && find_gas(query, name, &gas, error);
    mg_query_close(query);
    return found ? gas : UINT64_MAX;
}
