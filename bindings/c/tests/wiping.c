// No block that the library frees holds a secret. Link it statically, with -Wl,--wrap=free.

#define _GNU_SOURCE
#include "check.h"
#include <malloc.h>

enum { SAMPLE = 16, SECRETS = 3 };

// The start of the seed, of the raw key, and of a shared secret.
static uint8_t secrets[SECRETS][ROOM];
static int is_watching, blocks, leaks;

void __real_free(void *block);

void __wrap_free(void *block) {
    if (block != NULL && is_watching) {
        blocks++;
        for (int i = 0; i < SECRETS; i++) {
            leaks += memmem(block, malloc_usable_size(block), secrets[i], SAMPLE) != NULL;
        }
    }
    __real_free(block);
}

static void use_and_free(const latkex_kem *kem) {
    static uint8_t ciphertext[ROOM], file[ROOM];
    latkex_kem_info info;
    latkex_secret_key *key, *copy;
    latkex_public_key *public_key;
    size_t len;
    OK(latkex_kem_describe(kem, &info));
    OK(latkex_secret_key_generate(kem, &key));
    OK(latkex_secret_key_public(key, &public_key));
    OK(latkex_secret_key_encode(key, LATKEX_SEED, secrets[0], ROOM, &len));
    OK(latkex_secret_key_encode(key, LATKEX_RAW, secrets[1], ROOM, &len));
    OK(latkex_public_key_encapsulate(public_key, ciphertext, info.ciphertext_bytes, secrets[2],
                                     info.shared_secret_bytes));

    is_watching = 1;
    OK(latkex_secret_key_encode(key, LATKEX_PEM, file, ROOM, &len));
    OK(latkex_secret_key_decode(file, len, &copy));
    OK(latkex_secret_key_decapsulate(copy, ciphertext, info.ciphertext_bytes, file,
                                     info.shared_secret_bytes));
    latkex_secret_key_free(copy);
    blocks = 0;
    latkex_secret_key_free(key);
    CHECK(blocks >= 3);
    latkex_public_key_free(public_key);
    is_watching = 0;
}

int main(void) {
    const latkex_kem *kem;
    for (size_t i = 0; latkex_kem_at(i, &kem) == LATKEX_OK; i++) {
        use_and_free(kem);
        CHECK(leaks == 0);
    }

    // A planted leak must be seen.
    is_watching = 1;
    __wrap_free(memcpy(malloc(SAMPLE), secrets[0], SAMPLE));
    CHECK(leaks > 0);
}
