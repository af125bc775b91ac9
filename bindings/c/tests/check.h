// What the tests share.

#include <latkex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition)                                                                           \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: %s (%s)\n", __FILE__, __LINE__, #condition,                    \
                    latkex_last_error());                                                          \
            exit(EXIT_FAILURE);                                                                    \
        }                                                                                          \
    } while (0)

#define OK(call) CHECK((call) == LATKEX_OK)

// Enough for any key, file or ciphertext.
enum { ROOM = 1 << 16 };

static inline const latkex_kem *kem_named(const char *name) {
    const latkex_kem *kem;
    OK(latkex_kem_find(name, &kem));
    return kem;
}
