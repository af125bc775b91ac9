// latkex: ML-KEM, FrodoKEM and their hybrids, with key files and HPKE.
//
// Results. A call that can fail returns a latkex_status, and latkex_last_error() gives the cause.
// A call that fails writes nothing. None unwinds; only running out of memory ends the process.
//
// Buffers. They are yours, and each comes with its length. An output of a fixed size takes exactly
// that `_len`, so that no part of it is left unset. Any other takes a `capacity`, and reports what
// it has `written`. An output may overlap an input, but not another output. A pointer may be NULL
// only for an empty buffer, and where its comment says so. Any other pointer must be valid for its
// length, and a name must end in a zero byte.
//
// Threads. There is nothing to set up. Any number of threads may use one latkex_kem, or one key, at
// once, also in the child of a fork. Free a key only after all of them are done with it.
//
// Secrets. Freeing a key wipes it. Wipe your own buffers, as with explicit_bzero().

#ifndef LATKEX_H
#define LATKEX_H

// Written by `make header`. Do not edit.

#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define LATKEX_MUST_CHECK __attribute__((warn_unused_result))
#else
#define LATKEX_MUST_CHECK
#endif

// A KEM, from latkex_kem_find(). It lasts as long as the library, and is never freed.
typedef struct latkex_kem latkex_kem;

// "ml-kem-512"
#define LATKEX_ML_KEM_512_PUBLIC_KEY_BYTES 800
#define LATKEX_ML_KEM_512_SECRET_KEY_BYTES 1632
#define LATKEX_ML_KEM_512_SEED_BYTES 64
#define LATKEX_ML_KEM_512_CIPHERTEXT_BYTES 768
#define LATKEX_ML_KEM_512_SHARED_SECRET_BYTES 32

// "ml-kem-768"
#define LATKEX_ML_KEM_768_PUBLIC_KEY_BYTES 1184
#define LATKEX_ML_KEM_768_SECRET_KEY_BYTES 2400
#define LATKEX_ML_KEM_768_SEED_BYTES 64
#define LATKEX_ML_KEM_768_CIPHERTEXT_BYTES 1088
#define LATKEX_ML_KEM_768_SHARED_SECRET_BYTES 32

// "ml-kem-1024"
#define LATKEX_ML_KEM_1024_PUBLIC_KEY_BYTES 1568
#define LATKEX_ML_KEM_1024_SECRET_KEY_BYTES 3168
#define LATKEX_ML_KEM_1024_SEED_BYTES 64
#define LATKEX_ML_KEM_1024_CIPHERTEXT_BYTES 1568
#define LATKEX_ML_KEM_1024_SHARED_SECRET_BYTES 32

// "x-wing"
#define LATKEX_X_WING_PUBLIC_KEY_BYTES 1216
#define LATKEX_X_WING_SECRET_KEY_BYTES 32
#define LATKEX_X_WING_SEED_BYTES 32
#define LATKEX_X_WING_CIPHERTEXT_BYTES 1120
#define LATKEX_X_WING_SHARED_SECRET_BYTES 32

// "mlkem768-p256"
#define LATKEX_MLKEM768_P256_PUBLIC_KEY_BYTES 1249
#define LATKEX_MLKEM768_P256_SECRET_KEY_BYTES 32
#define LATKEX_MLKEM768_P256_SEED_BYTES 32
#define LATKEX_MLKEM768_P256_CIPHERTEXT_BYTES 1153
#define LATKEX_MLKEM768_P256_SHARED_SECRET_BYTES 32

// "mlkem1024-p384"
#define LATKEX_MLKEM1024_P384_PUBLIC_KEY_BYTES 1665
#define LATKEX_MLKEM1024_P384_SECRET_KEY_BYTES 32
#define LATKEX_MLKEM1024_P384_SEED_BYTES 32
#define LATKEX_MLKEM1024_P384_CIPHERTEXT_BYTES 1665
#define LATKEX_MLKEM1024_P384_SHARED_SECRET_BYTES 32

// "frodo976aes-p384"
#define LATKEX_FRODO976AES_P384_PUBLIC_KEY_BYTES 15729
#define LATKEX_FRODO976AES_P384_SECRET_KEY_BYTES 32
#define LATKEX_FRODO976AES_P384_SEED_BYTES 32
#define LATKEX_FRODO976AES_P384_CIPHERTEXT_BYTES 15889
#define LATKEX_FRODO976AES_P384_SHARED_SECRET_BYTES 32

// "frodo976shake-p384"
#define LATKEX_FRODO976SHAKE_P384_PUBLIC_KEY_BYTES 15729
#define LATKEX_FRODO976SHAKE_P384_SECRET_KEY_BYTES 32
#define LATKEX_FRODO976SHAKE_P384_SEED_BYTES 32
#define LATKEX_FRODO976SHAKE_P384_CIPHERTEXT_BYTES 15889
#define LATKEX_FRODO976SHAKE_P384_SHARED_SECRET_BYTES 32

// "frodo1344aes-p384"
#define LATKEX_FRODO1344AES_P384_PUBLIC_KEY_BYTES 21617
#define LATKEX_FRODO1344AES_P384_SECRET_KEY_BYTES 32
#define LATKEX_FRODO1344AES_P384_SEED_BYTES 32
#define LATKEX_FRODO1344AES_P384_CIPHERTEXT_BYTES 21793
#define LATKEX_FRODO1344AES_P384_SHARED_SECRET_BYTES 32

// "frodo1344shake-p384"
#define LATKEX_FRODO1344SHAKE_P384_PUBLIC_KEY_BYTES 21617
#define LATKEX_FRODO1344SHAKE_P384_SECRET_KEY_BYTES 32
#define LATKEX_FRODO1344SHAKE_P384_SEED_BYTES 32
#define LATKEX_FRODO1344SHAKE_P384_CIPHERTEXT_BYTES 21793
#define LATKEX_FRODO1344SHAKE_P384_SHARED_SECRET_BYTES 32

// "frodokem-640-aes"
#define LATKEX_FRODOKEM_640_AES_PUBLIC_KEY_BYTES 9616
#define LATKEX_FRODOKEM_640_AES_SECRET_KEY_BYTES 19888
#define LATKEX_FRODOKEM_640_AES_SEED_BYTES 64
#define LATKEX_FRODOKEM_640_AES_CIPHERTEXT_BYTES 9752
#define LATKEX_FRODOKEM_640_AES_SHARED_SECRET_BYTES 16

// "frodokem-640-shake"
#define LATKEX_FRODOKEM_640_SHAKE_PUBLIC_KEY_BYTES 9616
#define LATKEX_FRODOKEM_640_SHAKE_SECRET_KEY_BYTES 19888
#define LATKEX_FRODOKEM_640_SHAKE_SEED_BYTES 64
#define LATKEX_FRODOKEM_640_SHAKE_CIPHERTEXT_BYTES 9752
#define LATKEX_FRODOKEM_640_SHAKE_SHARED_SECRET_BYTES 16

// "frodokem-976-aes"
#define LATKEX_FRODOKEM_976_AES_PUBLIC_KEY_BYTES 15632
#define LATKEX_FRODOKEM_976_AES_SECRET_KEY_BYTES 31296
#define LATKEX_FRODOKEM_976_AES_SEED_BYTES 88
#define LATKEX_FRODOKEM_976_AES_CIPHERTEXT_BYTES 15792
#define LATKEX_FRODOKEM_976_AES_SHARED_SECRET_BYTES 24

// "frodokem-976-shake"
#define LATKEX_FRODOKEM_976_SHAKE_PUBLIC_KEY_BYTES 15632
#define LATKEX_FRODOKEM_976_SHAKE_SECRET_KEY_BYTES 31296
#define LATKEX_FRODOKEM_976_SHAKE_SEED_BYTES 88
#define LATKEX_FRODOKEM_976_SHAKE_CIPHERTEXT_BYTES 15792
#define LATKEX_FRODOKEM_976_SHAKE_SHARED_SECRET_BYTES 24

// "frodokem-1344-aes"
#define LATKEX_FRODOKEM_1344_AES_PUBLIC_KEY_BYTES 21520
#define LATKEX_FRODOKEM_1344_AES_SECRET_KEY_BYTES 43088
#define LATKEX_FRODOKEM_1344_AES_SEED_BYTES 112
#define LATKEX_FRODOKEM_1344_AES_CIPHERTEXT_BYTES 21696
#define LATKEX_FRODOKEM_1344_AES_SHARED_SECRET_BYTES 32

// "frodokem-1344-shake"
#define LATKEX_FRODOKEM_1344_SHAKE_PUBLIC_KEY_BYTES 21520
#define LATKEX_FRODOKEM_1344_SHAKE_SECRET_KEY_BYTES 43088
#define LATKEX_FRODOKEM_1344_SHAKE_SEED_BYTES 112
#define LATKEX_FRODOKEM_1344_SHAKE_CIPHERTEXT_BYTES 21696
#define LATKEX_FRODOKEM_1344_SHAKE_SHARED_SECRET_BYTES 32

// A key file as text, with no zero byte at its end. A secret key is not encrypted.
#define LATKEX_PEM 1

// A key file in binary.
#define LATKEX_DER 2

// The key's bytes in its standard, as latkex_kem_keypair() writes them.
#define LATKEX_RAW 3

// A secret key's seed. A key that was read in its raw form has none.
#define LATKEX_SEED 4

// An HPKE message is longer than its plaintext by the KEM's ciphertext and by this.
#define LATKEX_HPKE_TAG_BYTES 16

// How a call ended. Later releases may add codes.
typedef enum latkex_status {
  LATKEX_OK = 0,
  LATKEX_NULL_POINTER = 1,
  // An output has too little room.
  LATKEX_SHORT_BUFFER = 2,
  // An input has the wrong size or is past a limit, or an output of a fixed size is too long.
  LATKEX_WRONG_LENGTH = 3,
  // No KEM, KDF, cipher or format has this name or number.
  LATKEX_UNKNOWN_NAME = 4,
  // A key, ciphertext, file or setting fails a check.
  LATKEX_INVALID_INPUT = 5,
  // The message was altered, or is for another key or other settings.
  LATKEX_AUTHENTICATION_FAILED = 6,
  // The operating system gave no randomness.
  LATKEX_RANDOM_FAILED = 7,
  // A fault in latkex. Standard error has the details.
  LATKEX_INTERNAL_ERROR = 8,
} latkex_status;

// A checked public key. With ML-KEM it encapsulates faster than raw bytes do.
typedef struct latkex_public_key latkex_public_key;

// A checked secret key, which may be used again and again.
typedef struct latkex_secret_key latkex_secret_key;

// What sender and receiver must share in HPKE (RFC 9180). None of it is sent. Start from all zeros.
typedef struct latkex_hpke_settings {
  // Names the purpose, so that a message for one cannot be opened for another.
  const uint8_t *info;
  size_t info_len;
  // Is checked with the message.
  const uint8_t *aad;
  size_t aad_len;
  // NULL for "hkdf-sha256". Or "hkdf-sha384", "hkdf-sha512", "shake128", "shake256",
  // "turboshake128" or "turboshake256".
  const char *kdf;
  // NULL for "aes-256-gcm". Or "aes-128-gcm" or "chacha20-poly1305".
  const char *aead;
  // NULL, or at least 32 random bytes that both parties hold. It needs a `psk_id`.
  const uint8_t *psk;
  size_t psk_len;
  const uint8_t *psk_id;
  size_t psk_id_len;
} latkex_hpke_settings;

// A KEM's name and sizes.
typedef struct latkex_kem_info {
  // It ends in a zero byte.
  char name[64];
  size_t public_key_bytes;
  size_t secret_key_bytes;
  size_t seed_bytes;
  size_t ciphertext_bytes;
  size_t shared_secret_bytes;
} latkex_kem_info;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Encrypts a message to a key of ML-KEM or of a hybrid KEM. It does not show who sent it.
//
// Use the key for nothing else: whoever is shown what it decapsulates can open its messages.
LATKEX_MUST_CHECK
enum latkex_status latkex_hpke_seal(const struct latkex_public_key *key,
                                    const struct latkex_hpke_settings *settings,
                                    const uint8_t *plaintext,
                                    size_t plaintext_len,
                                    uint8_t *message,
                                    size_t capacity,
                                    size_t *written);

// Decrypts a message. A `capacity` of `message_len` is always enough.
LATKEX_MUST_CHECK
enum latkex_status latkex_hpke_open(const struct latkex_secret_key *key,
                                    const struct latkex_hpke_settings *settings,
                                    const uint8_t *message,
                                    size_t message_len,
                                    uint8_t *plaintext,
                                    size_t capacity,
                                    size_t *written);

// Finds a KEM, such as "x-wing" or "frodo976aes-p384". Case, `-` and `_` do not matter.
LATKEX_MUST_CHECK enum latkex_status latkex_kem_find(const char *name, const latkex_kem **kem);

// Lists the KEMs, from an `index` of 0. Past the last one it gives LATKEX_UNKNOWN_NAME.
LATKEX_MUST_CHECK enum latkex_status latkex_kem_at(size_t index, const latkex_kem **kem);

// Gives a KEM's name and sizes.
LATKEX_MUST_CHECK
enum latkex_status latkex_kem_describe(const latkex_kem *kem,
                                       struct latkex_kem_info *info);

// Makes a key pair, as raw bytes.
LATKEX_MUST_CHECK
enum latkex_status latkex_kem_keypair(const latkex_kem *kem,
                                      uint8_t *public_key,
                                      size_t public_key_len,
                                      uint8_t *secret_key,
                                      size_t secret_key_len);

// Checks a raw public key, and makes a fresh secret and the ciphertext that gives it to the owner.
LATKEX_MUST_CHECK
enum latkex_status latkex_kem_encapsulate(const latkex_kem *kem,
                                          const uint8_t *public_key,
                                          size_t public_key_len,
                                          uint8_t *ciphertext,
                                          size_t ciphertext_len,
                                          uint8_t *shared_secret,
                                          size_t shared_secret_len);

// Gives the secret in a ciphertext, from a raw secret key.
//
// An altered ciphertext, or one for another key, gives an unrelated secret and LATKEX_OK.
LATKEX_MUST_CHECK
enum latkex_status latkex_kem_decapsulate(const latkex_kem *kem,
                                          const uint8_t *secret_key,
                                          size_t secret_key_len,
                                          const uint8_t *ciphertext,
                                          size_t ciphertext_len,
                                          uint8_t *shared_secret,
                                          size_t shared_secret_len);

// Reads and checks a raw key.
LATKEX_MUST_CHECK
enum latkex_status latkex_public_key_from_bytes(const latkex_kem *kem,
                                                const uint8_t *bytes,
                                                size_t bytes_len,
                                                struct latkex_public_key **key);

// Reads and checks the contents of a key file in PEM or DER, of up to 1 MiB. The key may stand in
// an X.509 certificate, whose signature, dates and names are not checked.
LATKEX_MUST_CHECK
enum latkex_status latkex_public_key_decode(const uint8_t *file,
                                            size_t file_len,
                                            struct latkex_public_key **key);

// Gives the room that latkex_public_key_encode() needs.
LATKEX_MUST_CHECK
enum latkex_status latkex_public_key_encoded_size(const struct latkex_public_key *key,
                                                  int format,
                                                  size_t *size);

// Writes the key in LATKEX_PEM, LATKEX_DER or LATKEX_RAW.
LATKEX_MUST_CHECK
enum latkex_status latkex_public_key_encode(const struct latkex_public_key *key,
                                            int format,
                                            uint8_t *out,
                                            size_t capacity,
                                            size_t *written);

// Gives the key's KEM. A file names its own, so compare this pointer with the one you expect.
LATKEX_MUST_CHECK
enum latkex_status latkex_public_key_kem(const struct latkex_public_key *key,
                                         const latkex_kem **kem);

// Makes a fresh secret, and the ciphertext that gives it to the key's owner.
LATKEX_MUST_CHECK
enum latkex_status latkex_public_key_encapsulate(const struct latkex_public_key *key,
                                                 uint8_t *ciphertext,
                                                 size_t ciphertext_len,
                                                 uint8_t *shared_secret,
                                                 size_t shared_secret_len);

// Frees the key, which may be NULL.
void latkex_public_key_free(struct latkex_public_key *key);

// Makes a key.
LATKEX_MUST_CHECK
enum latkex_status latkex_secret_key_generate(const latkex_kem *kem,
                                              struct latkex_secret_key **key);

// Gives the key for a secret, uniformly random seed.
LATKEX_MUST_CHECK
enum latkex_status latkex_secret_key_from_seed(const latkex_kem *kem,
                                               const uint8_t *seed,
                                               size_t seed_len,
                                               struct latkex_secret_key **key);

// Reads a raw key, and checks that its two halves belong together.
LATKEX_MUST_CHECK
enum latkex_status latkex_secret_key_from_bytes(const latkex_kem *kem,
                                                const uint8_t *bytes,
                                                size_t bytes_len,
                                                struct latkex_secret_key **key);

// Reads and checks the contents of a key file in PEM or DER, of up to 1 MiB.
LATKEX_MUST_CHECK
enum latkex_status latkex_secret_key_decode(const uint8_t *file,
                                            size_t file_len,
                                            struct latkex_secret_key **key);

// Gives the room that latkex_secret_key_encode() needs.
LATKEX_MUST_CHECK
enum latkex_status latkex_secret_key_encoded_size(const struct latkex_secret_key *key,
                                                  int format,
                                                  size_t *size);

// Writes the key in LATKEX_PEM, LATKEX_DER, LATKEX_RAW or LATKEX_SEED.
LATKEX_MUST_CHECK
enum latkex_status latkex_secret_key_encode(const struct latkex_secret_key *key,
                                            int format,
                                            uint8_t *out,
                                            size_t capacity,
                                            size_t *written);

// Gives the key to publish. It holds no secret, and you free it on its own.
LATKEX_MUST_CHECK
enum latkex_status latkex_secret_key_public(const struct latkex_secret_key *key,
                                            struct latkex_public_key **public_key);

// Gives the key's KEM.
LATKEX_MUST_CHECK
enum latkex_status latkex_secret_key_kem(const struct latkex_secret_key *key,
                                         const latkex_kem **kem);

// Gives the secret in a ciphertext.
//
// An altered ciphertext, or one for another key, gives an unrelated secret and LATKEX_OK.
LATKEX_MUST_CHECK
enum latkex_status latkex_secret_key_decapsulate(const struct latkex_secret_key *key,
                                                 const uint8_t *ciphertext,
                                                 size_t ciphertext_len,
                                                 uint8_t *shared_secret,
                                                 size_t shared_secret_len);

// Wipes and frees the key, which may be NULL.
void latkex_secret_key_free(struct latkex_secret_key *key);

// What a status means, as static text. It is never NULL.
const char *latkex_status_message(int status);

// The cause of this thread's last failure, such as "the ciphertext has 32 bytes, not 1120".
//
// It is never NULL, holds no secret, and lasts until the thread's next failure or its end.
const char *latkex_last_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* LATKEX_H */
