#include "tests/support/made_packages.h"

#include "tests/support/assembler.h"
#include "tests/support/program.h"

const char *make_package(const char *parent, const made_package *package) {
    const char *folder = test_path(parent, package->name);
    const char *build = test_format("%s/build/%s", folder, package->name);
    test_write_text(test_path(folder, "Move.toml"),
                    test_format("[package]\nname = \"%s\"\n%s", package->name,
                                package->manifest ? package->manifest : ""));
    test_write_text(test_path(build, "BuildInfo.yaml"),
                    test_format("compiled_package_info:\n  package_name: %s\n"
                                "  address_alias_instantiation: {%s}\ndependencies: [%s]\n",
                                package->name, package->addresses,
                                package->dependencies ? package->dependencies : ""));
    for (const made_module *module = package->modules; module->name; module++) {
        const char *source =
            module->source ? module->source : test_format("module own::%s {}\n", module->name);
        test_write_text(test_format("%s/sources/%s.move", folder, module->name), source);
        test_write_text(test_format("%s/sources/%s.move", build, module->name), source);
        test_write(test_format("%s/bytecode_modules/%s.mv", build, module->name),
                   assemble(module->assembly));
    }
    return folder;
}

void build_with_dependency(const char *parent, const char *package, const char *dependency) {
    static const char script[] =
        "for part in bytecode_modules sources; do to=$0/build/$0/$part/dependencies/$1; "
        "mkdir -p $to && cp $1/build/$1/$part/*.m* $to || exit; done";
    assert_status(run_tool(parent, "sh", "-c", script, package, dependency), 0);
}

const char *copy_of_folder(const char *folder) {
    const char *copy = test_path(test_folder(), "copy");
    assert_status(run_tool(NULL, "cp", "-R", folder, copy), 0);
    return copy;
}
