// A malloc that counts, and that fails when `allowed` calls have been made.

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "module.h"

#define REQUIRE(holds) ((holds) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #holds), exit(1)))

static atomic_long live, calls, allowed = -1;

void *__real_malloc(size_t);
void __real_free(void *);

void *__wrap_malloc(size_t bytes) {
    long before = calls++;
    void *block = allowed >= 0 && before >= allowed ? NULL : __real_malloc(bytes);
    live += block != NULL;
    return block ? memset(block, 0xa5, bytes) : NULL;
}

void __wrap_free(void *block) {
    live -= block != NULL;
    __real_free(block);
}

static inline bool says(const char *message, const char *part) {
    if (message && strstr(message, part)) return true;
    fprintf(stderr, "the message is: %s\n", message ? message : "NULL");
    return false;
}
