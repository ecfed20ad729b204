---
compiled_package_info:
  package_name: Verdicts
  address_alias_instantiation:
    home: 000000000000000000000000000000000000000000000000000000000000cafe
    std: "0000000000000000000000000000000000000000000000000000000000000001"
  source_digest: B66A87043637AF0F9AEC9F260B2C887A4BE8C53ADD4D77315AE0C32B0C207114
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
dependencies: []
