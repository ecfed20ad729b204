sources += files(
  'arithmetic.c',
  'bls12381.c',
  'bulletproofs.c',
  'crypto_algebra.c',
  'ed25519.c',
  'multi_ed25519.c',
  'pairing/curve.c',
  'pairing/field.c',
  'pairing/fq12.c',
  'pairing/hash_to_curve.c',
  'pairing/pairing.c',
  'pairing/point.c',
  'pairing/point_bytes.c',
  'range_proof/protocol.c',
  'range_proof/prove.c',
  'range_proof/transcript.c',
  'range_proof/verify.c',
  'ristretto255.c',
  'ristretto_group.c',
  'secp256k1.c',
  'structures.c',
)

libraries += [
  dependency('gmp'),
  dependency('libsecp256k1'),
  dependency('libsodium', version: '>= 1.0.18'),
]
