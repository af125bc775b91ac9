// Each mistake gives its status and names its cause, and no output changes.

#include "check.h"

enum {
    PK = LATKEX_ML_KEM_768_PUBLIC_KEY_BYTES,
    SK = LATKEX_ML_KEM_768_SECRET_KEY_BYTES,
    SEED = LATKEX_ML_KEM_768_SEED_BYTES,
    CT = LATKEX_ML_KEM_768_CIPHERTEXT_BYTES,
    SS = LATKEX_ML_KEM_768_SHARED_SECRET_BYTES,
    MESSAGE = CT + 5 + LATKEX_HPKE_TAG_BYTES,
};

static struct {
    uint8_t a[ROOM], b[ROOM];
    size_t size;
    const latkex_kem *kem;
    latkex_kem_info info;
    latkex_public_key *public_key;
    latkex_secret_key *key;
} out, untouched;

static const latkex_kem *kem;
static latkex_secret_key *key;
static latkex_public_key *public_key;
static uint8_t pk[PK], sk[SK], ct[CT], message[MESSAGE], zeros[(1 << 20) + 1];
static const latkex_hpke_settings plain;

#define FAILS(status, cause, call)                                                                 \
    do {                                                                                           \
        CHECK((call) == LATKEX_##status);                                                          \
        CHECK(strstr(latkex_last_error(), cause) != NULL);                                         \
        CHECK(memcmp(&out, &untouched, sizeof out) == 0);                                          \
    } while (0)

#define IS_NULL(name, call) FAILS(NULL_POINTER, name " is null", call)

static void null_pointers(void) {
    IS_NULL("name", latkex_kem_find(NULL, &out.kem));
    IS_NULL("kem", latkex_kem_find("x-wing", NULL));
    IS_NULL("kem", latkex_kem_at(0, NULL));
    IS_NULL("kem", latkex_kem_describe(NULL, &out.info));
    IS_NULL("info", latkex_kem_describe(kem, NULL));
    IS_NULL("kem", latkex_kem_keypair(NULL, out.a, PK, out.b, SK));
    IS_NULL("public_key", latkex_kem_keypair(kem, NULL, PK, out.b, SK));
    IS_NULL("secret_key", latkex_kem_keypair(kem, out.a, PK, NULL, 0));
    IS_NULL("kem", latkex_kem_encapsulate(NULL, pk, PK, out.a, CT, out.b, SS));
    IS_NULL("public_key", latkex_kem_encapsulate(kem, NULL, PK, out.a, CT, out.b, SS));
    IS_NULL("ciphertext", latkex_kem_encapsulate(kem, pk, PK, NULL, CT, out.b, SS));
    IS_NULL("shared_secret", latkex_kem_encapsulate(kem, pk, PK, out.a, CT, NULL, SS));
    IS_NULL("kem", latkex_kem_decapsulate(NULL, sk, SK, ct, CT, out.a, SS));
    IS_NULL("secret_key", latkex_kem_decapsulate(kem, NULL, SK, ct, CT, out.a, SS));
    IS_NULL("ciphertext", latkex_kem_decapsulate(kem, sk, SK, NULL, CT, out.a, SS));
    IS_NULL("shared_secret", latkex_kem_decapsulate(kem, sk, SK, ct, CT, NULL, SS));

    IS_NULL("kem", latkex_public_key_from_bytes(NULL, pk, PK, &out.public_key));
    IS_NULL("bytes", latkex_public_key_from_bytes(kem, NULL, PK, &out.public_key));
    IS_NULL("key", latkex_public_key_from_bytes(kem, pk, PK, NULL));
    IS_NULL("file", latkex_public_key_decode(NULL, 9, &out.public_key));
    IS_NULL("key", latkex_public_key_decode(pk, PK, NULL));
    IS_NULL("key", latkex_public_key_encoded_size(NULL, LATKEX_PEM, &out.size));
    IS_NULL("size", latkex_public_key_encoded_size(public_key, LATKEX_PEM, NULL));
    IS_NULL("key", latkex_public_key_encode(NULL, LATKEX_PEM, out.a, ROOM, &out.size));
    IS_NULL("out", latkex_public_key_encode(public_key, LATKEX_PEM, NULL, 0, &out.size));
    IS_NULL("written", latkex_public_key_encode(public_key, LATKEX_PEM, out.a, ROOM, NULL));
    IS_NULL("key", latkex_public_key_kem(NULL, &out.kem));
    IS_NULL("kem", latkex_public_key_kem(public_key, NULL));
    IS_NULL("key", latkex_public_key_encapsulate(NULL, out.a, CT, out.b, SS));
    IS_NULL("shared_secret", latkex_public_key_encapsulate(public_key, out.a, CT, NULL, SS));

    IS_NULL("kem", latkex_secret_key_generate(NULL, &out.key));
    IS_NULL("key", latkex_secret_key_generate(kem, NULL));
    IS_NULL("seed", latkex_secret_key_from_seed(kem, NULL, SEED, &out.key));
    IS_NULL("key", latkex_secret_key_from_seed(kem, zeros, SEED, NULL));
    IS_NULL("bytes", latkex_secret_key_from_bytes(kem, NULL, SK, &out.key));
    IS_NULL("key", latkex_secret_key_from_bytes(kem, sk, SK, NULL));
    IS_NULL("file", latkex_secret_key_decode(NULL, 9, &out.key));
    IS_NULL("key", latkex_secret_key_decode(sk, SK, NULL));
    IS_NULL("key", latkex_secret_key_encoded_size(NULL, LATKEX_PEM, &out.size));
    IS_NULL("size", latkex_secret_key_encoded_size(key, LATKEX_PEM, NULL));
    IS_NULL("out", latkex_secret_key_encode(key, LATKEX_PEM, NULL, ROOM, &out.size));
    IS_NULL("written", latkex_secret_key_encode(key, LATKEX_PEM, out.a, ROOM, NULL));
    IS_NULL("key", latkex_secret_key_public(NULL, &out.public_key));
    IS_NULL("public_key", latkex_secret_key_public(key, NULL));
    IS_NULL("key", latkex_secret_key_kem(NULL, &out.kem));
    IS_NULL("kem", latkex_secret_key_kem(key, NULL));
    IS_NULL("key", latkex_secret_key_decapsulate(NULL, ct, CT, out.a, SS));
    IS_NULL("ciphertext", latkex_secret_key_decapsulate(key, NULL, CT, out.a, SS));
    IS_NULL("shared_secret", latkex_secret_key_decapsulate(key, ct, CT, NULL, SS));

    IS_NULL("key", latkex_hpke_seal(NULL, &plain, zeros, 5, out.a, ROOM, &out.size));
    IS_NULL("settings", latkex_hpke_seal(public_key, NULL, zeros, 5, out.a, ROOM, &out.size));
    IS_NULL("plaintext", latkex_hpke_seal(public_key, &plain, NULL, 5, out.a, ROOM, &out.size));
    IS_NULL("message", latkex_hpke_seal(public_key, &plain, zeros, 5, NULL, ROOM, &out.size));
    IS_NULL("written", latkex_hpke_seal(public_key, &plain, zeros, 5, out.a, ROOM, NULL));
    IS_NULL("key", latkex_hpke_open(NULL, &plain, message, MESSAGE, out.a, 5, &out.size));
    IS_NULL("settings", latkex_hpke_open(key, NULL, message, MESSAGE, out.a, 5, &out.size));
    IS_NULL("message", latkex_hpke_open(key, &plain, NULL, MESSAGE, out.a, 5, &out.size));
    IS_NULL("plaintext", latkex_hpke_open(key, &plain, message, MESSAGE, NULL, 5, &out.size));
    IS_NULL("written", latkex_hpke_open(key, &plain, message, MESSAGE, out.a, 5, NULL));

    latkex_public_key_free(NULL);
    latkex_secret_key_free(NULL);
}

static void lengths(void) {
    FAILS(SHORT_BUFFER, "needs 2400", latkex_kem_keypair(kem, out.a, PK, out.b, SK - 1));
    FAILS(SHORT_BUFFER, "needs 32", latkex_kem_encapsulate(kem, pk, PK, out.a, CT, out.b, 31));
    FAILS(SHORT_BUFFER, "needs 1088", latkex_public_key_encapsulate(public_key, out.a, SS, out.b, CT));
    FAILS(SHORT_BUFFER, "needs 32", latkex_secret_key_decapsulate(key, ct, CT, out.a, 0));
    FAILS(SHORT_BUFFER, "needs 1184", latkex_public_key_encode(public_key, LATKEX_RAW, out.a, PK - 1, &out.size));
    FAILS(SHORT_BUFFER, "needs 2400", latkex_secret_key_encode(key, LATKEX_RAW, out.a, SK - 1, &out.size));
    FAILS(SHORT_BUFFER, "needs 1109", latkex_hpke_seal(public_key, &plain, zeros, 5, out.a, MESSAGE - 1, &out.size));
    FAILS(SHORT_BUFFER, "needs 5", latkex_hpke_open(key, &plain, message, MESSAGE, out.a, 4, &out.size));

    FAILS(WRONG_LENGTH, "exactly 32", latkex_kem_decapsulate(kem, sk, SK, ct, CT, out.a, 64));
    FAILS(WRONG_LENGTH, "not 1184", latkex_kem_encapsulate(kem, pk, PK - 1, out.a, CT, out.b, SS));
    FAILS(WRONG_LENGTH, "not 2400", latkex_kem_decapsulate(kem, pk, PK, ct, CT, out.a, SS));
    FAILS(WRONG_LENGTH, "not 1088", latkex_secret_key_decapsulate(key, ct, 0, out.a, SS));
    FAILS(WRONG_LENGTH, "cannot have", latkex_secret_key_decapsulate(key, ct, SIZE_MAX, out.a, SS));
    FAILS(WRONG_LENGTH, "not 64", latkex_secret_key_from_seed(kem, zeros, 32, &out.key));
    FAILS(WRONG_LENGTH, "1 MiB", latkex_secret_key_decode(zeros, sizeof zeros, &out.key));
    FAILS(WRONG_LENGTH, "cannot have", latkex_hpke_seal(public_key, &plain, zeros, SIZE_MAX, out.a, ROOM, &out.size));
    FAILS(WRONG_LENGTH, "least is 1104", latkex_hpke_open(key, &plain, message, CT, out.a, ROOM, &out.size));
}

static void names(void) {
    FAILS(UNKNOWN_NAME, "nearest are ml-kem-768", latkex_kem_find("Kyber768", &out.kem));
    FAILS(UNKNOWN_NAME, "unknown scheme", latkex_kem_find("", &out.kem));
    FAILS(UNKNOWN_NAME, "unknown scheme", latkex_kem_find("\xff\xfe", &out.kem));
    FAILS(UNKNOWN_NAME, "unknown scheme", latkex_kem_find("newhope-cca", &out.kem));
    FAILS(UNKNOWN_NAME, "not a KEM", latkex_kem_find("X25519MLKEM768", &out.kem));
    FAILS(UNKNOWN_NAME, "no KEM", latkex_kem_at(SIZE_MAX, &out.kem));
    FAILS(UNKNOWN_NAME, "format", latkex_public_key_encoded_size(public_key, LATKEX_SEED, &out.size));
    FAILS(UNKNOWN_NAME, "format", latkex_secret_key_encode(key, 0, out.a, ROOM, &out.size));
    CHECK(kem_named("ML_KEM_768") == kem);
    for (int status = LATKEX_OK; status <= LATKEX_INTERNAL_ERROR; status++) {
        CHECK(strcmp(latkex_status_message(status), latkex_status_message(-1)) != 0);
    }
}

static void contents(void) {
    uint8_t damaged[ROOM];
    size_t len;
    memset(damaged, 0xff, PK);
    FAILS(INVALID_INPUT, "out of range", latkex_kem_encapsulate(kem, damaged, PK, out.a, CT, out.b, SS));
    memcpy(damaged, sk, SK);
    memset(damaged, 0, 96);
    FAILS(INVALID_INPUT, "does not match", latkex_secret_key_from_bytes(kem, damaged, SK, &out.key));
    FAILS(INVALID_INPUT, "seed", latkex_secret_key_encoded_size(key, LATKEX_SEED, &out.size));
    FAILS(INVALID_INPUT, "empty", latkex_public_key_decode(NULL, 0, &out.public_key));
    OK(latkex_public_key_encode(public_key, LATKEX_PEM, damaged, ROOM, &len));
    FAILS(INVALID_INPUT, "private KEM key is needed", latkex_secret_key_decode(damaged, len, &out.key));
    FAILS(INVALID_INPUT, "truncated", latkex_public_key_decode(damaged, len / 2, &out.public_key));
}

static latkex_status open_with(latkex_hpke_settings settings) {
    return latkex_hpke_open(key, &settings, message, MESSAGE, out.a, 5, &out.size);
}

#define OPEN_WITH(...) open_with((latkex_hpke_settings){__VA_ARGS__})

static void settings(void) {
    FAILS(AUTHENTICATION_FAILED, "altered", OPEN_WITH(.info = zeros, .info_len = 1));
    FAILS(AUTHENTICATION_FAILED, "altered", OPEN_WITH(.aad = zeros, .aad_len = 1));
    FAILS(AUTHENTICATION_FAILED, "altered", OPEN_WITH(.kdf = "shake256"));
    FAILS(AUTHENTICATION_FAILED, "altered", OPEN_WITH(.aead = "aes-128-gcm"));
    FAILS(AUTHENTICATION_FAILED, "altered", OPEN_WITH(.psk = zeros, .psk_len = 32, .psk_id = zeros, .psk_id_len = 1));
    FAILS(UNKNOWN_NAME, "use hkdf-sha256", OPEN_WITH(.kdf = "md5"));
    FAILS(INVALID_INPUT, "no cipher", OPEN_WITH(.aead = "export-only"));
    FAILS(INVALID_INPUT, "32 bytes", OPEN_WITH(.psk = zeros));
    FAILS(INVALID_INPUT, "empty", OPEN_WITH(.psk = zeros, .psk_len = 32));
    IS_NULL("psk", OPEN_WITH(.psk_len = 32));
    IS_NULL("info", OPEN_WITH(.info_len = 1));
    OK(OPEN_WITH(.kdf = "HKDF-SHA256", .aead = "aes-256-gcm"));
    CHECK(out.size == 5 && memcmp(out.a, "hello", 5) == 0);
}

int main(void) {
    size_t len;
    memset(&out, 0xa5, sizeof out);
    memset(&untouched, 0xa5, sizeof untouched);
    kem = kem_named("ml-kem-768");
    OK(latkex_kem_keypair(kem, pk, PK, sk, SK));
    OK(latkex_secret_key_from_bytes(kem, sk, SK, &key));
    OK(latkex_secret_key_public(key, &public_key));
    OK(latkex_hpke_seal(public_key, &plain, NULL, 0, message, MESSAGE, &len));
    OK(latkex_hpke_open(key, &plain, message, len, NULL, 0, &len));
    CHECK(len == 0);
    OK(latkex_hpke_seal(public_key, &plain, (const uint8_t *)"hello", 5, message, MESSAGE, &len));

    null_pointers();
    lengths();
    names();
    contents();
    settings();
    latkex_public_key_free(public_key);
    latkex_secret_key_free(key);
}
