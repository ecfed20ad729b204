---
compiled_package_info:
  package_name: Values
  address_alias_instantiation:
    aptos_framework: "0000000000000000000000000000000000000000000000000000000000000001"
    aptos_std: "0000000000000000000000000000000000000000000000000000000000000001"
    example: 00000000000000000000000000000000000000000000000000000000000a11ce
    std: "0000000000000000000000000000000000000000000000000000000000000001"
  source_digest: 809FE4DEBDDEE9B33DDF22454BF8004872E71F0D542A3AC733036FC34E93FFA6
  build_flags:
    dev_mode: false
    test_mode: false
    override_std: ~
    generate_docs: false
    generate_abis: false
    generate_move_model: true
    full_model_generation: true
    install_dir: ~
    force_recompilation: false
    additional_named_addresses: {}
    fetch_deps_only: false
    skip_fetch_latest_git_deps: true
    compiler_config:
      bytecode_version: 8
      known_attributes:
        - bytecode_instruction
        - deprecated
        - event
        - expected_failure
        - "fmt::skip"
        - legacy_entry_fun
        - "lint::allow_unsafe_randomness"
        - "lint::skip"
        - module_lock
        - "mutation::skip"
        - native_interface
        - persistent
        - randomness
        - resource_group
        - resource_group_member
        - test
        - test_only
        - verify_only
        - view
      skip_attribute_checks: false
      compiler_version: V2_0
      language_version: "2.2"
      experiments:
        - optimize=on
      print_errors: true
dependencies:
  - AptosFramework
bytecode_deps: []
