---
compiled_package_info:
  package_name: Shop
  address_alias_instantiation:
    aptos_framework: "0000000000000000000000000000000000000000000000000000000000000001"
    aptos_std: "0000000000000000000000000000000000000000000000000000000000000001"
    example: 00000000000000000000000000000000000000000000000000000000000a11ce
    std: "0000000000000000000000000000000000000000000000000000000000000001"
  source_digest: A7EE0CAD856804A0B74C1330C174B04413BDB627E54DE4AAAEB2DBA431048453
  build_flags:
    dev_mode: true
    test_mode: true
    override_std: ~
    generate_docs: false
    generate_abis: false
    generate_move_model: true
    full_model_generation: false
    install_dir: ~
    force_recompilation: true
    additional_named_addresses: {}
    architecture: ~
    fetch_deps_only: false
    skip_fetch_latest_git_deps: true
    compiler_config:
      bytecode_version: 6
      known_attributes:
        - bytecode_instruction
        - deprecated
        - event
        - expected_failure
        - "lint::skip"
        - native_interface
        - test
        - test_only
        - verify_only
        - view
      skip_attribute_checks: false
      compiler_version: V2_0
      language_version: V2_0
      experiments: []
dependencies:
  - AptosFramework
  - AptosStdlib
  - MoveStdlib
