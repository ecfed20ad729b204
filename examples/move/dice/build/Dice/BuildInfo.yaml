---
compiled_package_info:
  package_name: Dice
  address_alias_instantiation: {}
  source_digest: 598330588E693D5EE411452979DB7980965C7C5B6C6D06F858C7CD5BA9C2C781
  build_flags:
    dev_mode: false
    test_mode: false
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
dependencies: []
