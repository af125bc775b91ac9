/* Uses each named key type as an application would, and prints how often its key decapsulates. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <openssl/err.h>
#include <openssl/evp.h>

#define CHECK(holds) ((holds) ? (void)0 : fail(#holds))

static void fail(const char *what) {
    fprintf(stderr, "failed: %s\n", what);
    ERR_print_errors_fp(stderr);
    exit(1);
}

static EVP_PKEY *generate(const char *name) {
#if OPENSSL_VERSION_PREREQ(3, 5)
    return EVP_PKEY_Q_keygen(NULL, NULL, name);
#else
    EVP_PKEY *key = NULL;
    EVP_PKEY_CTX *context = EVP_PKEY_CTX_new_from_name(NULL, name, NULL);
    CHECK(context && EVP_PKEY_keygen_init(context) == 1 && EVP_PKEY_generate(context, &key) == 1);
    EVP_PKEY_CTX_free(context);
    return key;
#endif
}

static EVP_PKEY *public_part(EVP_PKEY *key, const char *name) {
    size_t size = 0;
    CHECK(EVP_PKEY_get_raw_public_key(key, NULL, &size) == 1);
    unsigned char *bytes = malloc(size);
    CHECK(EVP_PKEY_get_raw_public_key(key, bytes, &size) == 1);
    CHECK(!EVP_PKEY_new_raw_public_key_ex(NULL, name, NULL, bytes, size - 1));
    EVP_PKEY *copy = EVP_PKEY_new_raw_public_key_ex(NULL, name, NULL, bytes, size);
    free(bytes);
    return copy;
}

static int decapsulations(const char *name) {
    EVP_PKEY *key = generate(name);
    CHECK(key && EVP_PKEY_is_a(key, name));
    size_t size = 0, secret_size = 0;
    CHECK(EVP_PKEY_get_raw_private_key(key, NULL, &size) != 1);
    EVP_PKEY *peer = public_part(key, name);
    CHECK(peer);
    ERR_clear_error();

    EVP_PKEY_CTX *sender = EVP_PKEY_CTX_new_from_pkey(NULL, peer, NULL);
    CHECK(EVP_PKEY_encapsulate_init(sender, NULL) == 1);
    CHECK(EVP_PKEY_encapsulate(sender, NULL, &size, NULL, &secret_size) == 1);
    /* Exact sizes on the heap, so that Valgrind sees any write past them. */
    unsigned char *reply = malloc(size), *sent = malloc(secret_size), *received = malloc(secret_size);
    EVP_PKEY_CTX *receiver = EVP_PKEY_CTX_new_from_pkey(NULL, key, NULL);
    CHECK(EVP_PKEY_decapsulate_init(receiver, NULL) == 1);
    int count = 0;
    for (int round = 0; round < 2; round++) {
        CHECK(EVP_PKEY_encapsulate(sender, reply, &size, sent, &secret_size) == 1);
        if (EVP_PKEY_decapsulate(receiver, received, &secret_size, reply, size) == 1) {
            CHECK(memcmp(sent, received, secret_size) == 0);
            count++;
        }
    }
    free(reply);
    free(sent);
    free(received);
    EVP_PKEY_CTX_free(sender);
    EVP_PKEY_CTX_free(receiver);
    EVP_PKEY_free(peer);
    EVP_PKEY_free(key);
    return count;
}

int main(int count, char **names) {
    for (int i = 1; i < count; i++) {
        printf("%s:%d\n", names[i], decapsulations(names[i]));
    }
    return 0;
}
