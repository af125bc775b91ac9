// Every KEM, through every way in and out, and from several threads.

#include "check.h"
#include <pthread.h>

// Exact sizes, so that the sanitizer sees one byte too many.
static uint8_t *bytes(size_t size) {
    uint8_t *buffer = malloc(size);
    CHECK(buffer != NULL);
    return buffer;
}

static void agree(const latkex_public_key *public_key, const latkex_secret_key *key) {
    const latkex_kem *kem, *same;
    latkex_kem_info info;
    OK(latkex_public_key_kem(public_key, &kem));
    OK(latkex_secret_key_kem(key, &same));
    CHECK(kem == same);
    OK(latkex_kem_describe(kem, &info));
    CHECK(kem == kem_named(info.name));

    size_t len = info.ciphertext_bytes, secret_len = info.shared_secret_bytes;
    uint8_t *ciphertext = bytes(len), *sent = bytes(secret_len), *received = bytes(secret_len);
    OK(latkex_public_key_encapsulate(public_key, ciphertext, len, sent, secret_len));
    OK(latkex_secret_key_decapsulate(key, ciphertext, len, received, secret_len));
    CHECK(memcmp(sent, received, secret_len) == 0);
    ciphertext[0] ^= 1;
    OK(latkex_secret_key_decapsulate(key, ciphertext, len, received, secret_len));
    CHECK(memcmp(sent, received, secret_len) != 0);
    free(ciphertext), free(sent), free(received);
}

static void on_bytes(const latkex_kem *kem) {
    latkex_kem_info info;
    OK(latkex_kem_describe(kem, &info));
    size_t pk_len = info.public_key_bytes, sk_len = info.secret_key_bytes;
    size_t ct_len = info.ciphertext_bytes, ss_len = info.shared_secret_bytes;
    uint8_t *pk = bytes(pk_len), *sk = bytes(sk_len), *ct = bytes(ct_len), *ss = bytes(ss_len);
    OK(latkex_kem_keypair(kem, pk, pk_len, sk, sk_len));
    OK(latkex_kem_encapsulate(kem, pk, pk_len, ct, ct_len, ss, ss_len));
    OK(latkex_kem_decapsulate(kem, sk, sk_len, ct, ct_len, ct, ss_len));
    CHECK(memcmp(ct, ss, ss_len) == 0);

    latkex_public_key *public_key;
    latkex_secret_key *key;
    OK(latkex_public_key_from_bytes(kem, pk, pk_len, &public_key));
    OK(latkex_secret_key_from_bytes(kem, sk, sk_len, &key));
    agree(public_key, key);
    latkex_public_key_free(public_key), latkex_secret_key_free(key);
    free(pk), free(sk), free(ct), free(ss);
}

static latkex_secret_key *secret_copy(const latkex_kem *kem, latkex_secret_key *key, int format) {
    size_t size, written;
    latkex_secret_key *copy;
    OK(latkex_secret_key_encoded_size(key, format, &size));
    uint8_t *saved = bytes(size);
    OK(latkex_secret_key_encode(key, format, saved, size, &written));
    CHECK(written == size);
    OK(format == LATKEX_SEED  ? latkex_secret_key_from_seed(kem, saved, size, &copy)
       : format == LATKEX_RAW ? latkex_secret_key_from_bytes(kem, saved, size, &copy)
                              : latkex_secret_key_decode(saved, size, &copy));
    free(saved);
    return copy;
}

static latkex_public_key *public_copy(const latkex_kem *kem, latkex_public_key *key, int format) {
    size_t size, written;
    latkex_public_key *copy;
    OK(latkex_public_key_encoded_size(key, format, &size));
    uint8_t *saved = bytes(size);
    OK(latkex_public_key_encode(key, format, saved, size, &written));
    CHECK(written == size);
    OK(format == LATKEX_RAW ? latkex_public_key_from_bytes(kem, saved, size, &copy)
                            : latkex_public_key_decode(saved, size, &copy));
    free(saved);
    return copy;
}

static void in_every_format(const latkex_kem *kem) {
    latkex_secret_key *key;
    latkex_public_key *public_key;
    OK(latkex_secret_key_generate(kem, &key));
    OK(latkex_secret_key_public(key, &public_key));
    for (int format = LATKEX_PEM; format <= LATKEX_SEED; format++) {
        latkex_secret_key *secret = secret_copy(kem, key, format);
        latkex_public_key *published =
            public_copy(kem, public_key, format == LATKEX_SEED ? LATKEX_RAW : format);
        agree(published, secret);
        latkex_secret_key_free(secret), latkex_public_key_free(published);
    }
    latkex_secret_key_free(key), latkex_public_key_free(public_key);
}

static void *use_a_shared_key(void *key) {
    latkex_public_key *public_key;
    CHECK(*latkex_last_error() == '\0');
    for (int round = 0; round < 20; round++) {
        OK(latkex_secret_key_public(key, &public_key));
        agree(public_key, key);
        latkex_public_key_free(public_key);
    }
    return NULL;
}

static void *try_every_kem(void *unused) {
    const latkex_kem *kem;
    size_t count = 0;
    for (; latkex_kem_at(count, &kem) == LATKEX_OK; count++) {
        on_bytes(kem);
        in_every_format(kem);
    }
    CHECK(count >= 16);
    return unused;
}

int main(void) {
    pthread_t threads[4];
    pthread_attr_t small;
    CHECK(pthread_attr_init(&small) == 0 && pthread_attr_setstacksize(&small, 128 << 10) == 0);

    // This thread gets an error, which the others must not see.
    CHECK(latkex_kem_find(NULL, NULL) == LATKEX_NULL_POINTER);
    latkex_secret_key *key;
    OK(latkex_secret_key_generate(kem_named("x-wing"), &key));
    for (int i = 0; i < 4; i++) {
        CHECK(pthread_create(&threads[i], &small, i ? use_a_shared_key : try_every_kem, key) == 0);
    }
    for (int i = 0; i < 4; i++) {
        CHECK(pthread_join(threads[i], NULL) == 0);
    }
    latkex_secret_key_free(key);
}
