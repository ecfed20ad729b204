sources += files(
  'arithmetic_prime.c',
  'crypto_algebra.c',
  'ed25519.c',
  'multi_ed25519.c',
  'ristretto255.c',
  'secp256k1.c',
  'structures.c',
)
libraries += [
  dependency('gmp'),
  dependency('libsecp256k1'),
  dependency('libsodium', version: '>= 1.0.18'),
]

blst = dependency('blst', required: get_option('blst'), include_type: 'system')
if blst.found()
  sources += files('arithmetic_bls12_381.c', 'bls12381.c')
  libraries += blst
else
  sources += files('without_blst.c')
endif
