// A shared secret on raw bytes, then a message to a key that was published as a file.
// It builds as C99 and as C++: cc example.c $(pkg-config --cflags --libs latkex)

#include <latkex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void check(latkex_status status) {
    if (status != LATKEX_OK) {
        fprintf(stderr, "%s: %s\n", latkex_status_message(status), latkex_last_error());
        exit(EXIT_FAILURE);
    }
}

static uint8_t *allocate(size_t size) {
    uint8_t *buffer = (uint8_t *)malloc(size);
    if (buffer == NULL) {
        abort();
    }
    return buffer;
}

static int share_a_secret(void) {
    uint8_t public_key[LATKEX_X_WING_PUBLIC_KEY_BYTES];
    uint8_t secret_key[LATKEX_X_WING_SECRET_KEY_BYTES];
    uint8_t ciphertext[LATKEX_X_WING_CIPHERTEXT_BYTES];
    uint8_t sent[LATKEX_X_WING_SHARED_SECRET_BYTES], received[sizeof sent];
    const latkex_kem *kem;

    check(latkex_kem_find("x-wing", &kem));
    check(latkex_kem_keypair(kem, public_key, sizeof public_key, secret_key, sizeof secret_key));
    check(latkex_kem_encapsulate(kem, public_key, sizeof public_key, ciphertext, sizeof ciphertext,
                                 sent, sizeof sent));
    check(latkex_kem_decapsulate(kem, secret_key, sizeof secret_key, ciphertext, sizeof ciphertext,
                                 received, sizeof received));
    return memcmp(sent, received, sizeof sent) == 0;
}

// The caller frees the file.
static uint8_t *publish(const latkex_secret_key *key, size_t *file_len) {
    latkex_public_key *public_key;
    check(latkex_secret_key_public(key, &public_key));
    check(latkex_public_key_encoded_size(public_key, LATKEX_PEM, file_len));
    uint8_t *file = allocate(*file_len);
    check(latkex_public_key_encode(public_key, LATKEX_PEM, file, *file_len, file_len));
    latkex_public_key_free(public_key);
    return file;
}

static void send_a_message(const char *kem_name, const char *text) {
    const latkex_kem *kem;
    latkex_kem_info sizes;
    latkex_secret_key *key;
    latkex_public_key *recipient;
    size_t file_len, message_len, text_len = strlen(text);

    check(latkex_kem_find(kem_name, &kem));
    check(latkex_kem_describe(kem, &sizes));
    check(latkex_secret_key_generate(kem, &key));
    uint8_t *file = publish(key, &file_len);

    latkex_hpke_settings settings;
    memset(&settings, 0, sizeof settings);
    settings.info = (const uint8_t *)"example v1";
    settings.info_len = strlen("example v1");

    size_t capacity = sizes.ciphertext_bytes + text_len + LATKEX_HPKE_TAG_BYTES;
    uint8_t *buffer = allocate(capacity);
    check(latkex_public_key_decode(file, file_len, &recipient));
    check(latkex_hpke_seal(recipient, &settings, (const uint8_t *)text, text_len, buffer, capacity,
                           &message_len));
    check(latkex_hpke_open(key, &settings, buffer, message_len, buffer, capacity, &text_len));
    printf("%s: %.*s\n", sizes.name, (int)text_len, (const char *)buffer);

    free(buffer);
    free(file);
    latkex_public_key_free(recipient);
    latkex_secret_key_free(key);
}

int main(int argc, char **argv) {
    send_a_message(argc > 1 ? argv[1] : "frodo976aes-p384", "meet at noon");
    return share_a_secret() ? EXIT_SUCCESS : EXIT_FAILURE;
}
