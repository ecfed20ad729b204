sources += files(
  'arithmetic_bls12_381.c',
  'arithmetic_prime.c',
  'bls12381.c',
  'crypto_algebra.c',
  'ed25519.c',
  'multi_ed25519.c',
  'ristretto255.c',
  'secp256k1.c',
  'structures.c',
  'without_blst.c',
)

blst = dependency('blst', required: get_option('blst'), include_type: 'system')
configure_file(output: 'config.h', configuration: {'HAS_BLST': blst.found().to_int()})
libraries += [
  blst,
  dependency('gmp'),
  dependency('libsecp256k1'),
  dependency('libsodium', version: '>= 1.0.18'),
]
