// Calls `cases.mlir`, which has `--check-bounds`.

#include <unistd.h>

#include "heap.h"

// A worker keeps its scratch memory until it falls asleep.
static bool all_is_freed(void) {
    for (int naps = 0; live != 0 && naps < 5000; naps++) usleep(1000);
    return live == 0;
}

// Makes the call with fewer and fewer of its allocations failing, until it succeeds.
#define UNTIL_IT_HAS_MEMORY(call) \
    for (long granted = 0;; granted++) { \
        calls = 0; \
        allowed = granted; \
        const char *message = call; \
        allowed = -1; \
        if (!message) break; \
        REQUIRE(says(message, "cannot allocate")); \
        REQUIRE(all_is_freed()); \
    }

void _mlir_ciface_look(const void *buffer) {}

void _mlir_ciface_make(memref_1d_f32 *made) {
    float *cells = malloc(4 * sizeof *cells);
    *made = (memref_1d_f32){cells, cells, 0, {4}, {1}};
}

static void lookups(void) {
    static float table[8][512];
    static int32_t ids[300];
    table[3][511] = 2, ids[299] = 3;
    memref_2d_f32 rows, in = memref_2d_f32_of(table[0], 8, 512);
    memref_1d_i32 tokens = memref_1d_i32_of(ids, 300);
    UNTIL_IT_HAS_MEMORY(lookup_checked(&rows, &in, &tokens));
    REQUIRE(*memref_2d_f32_at(&rows, 299, 511) == 4);
    lookup_free(&rows);

    ids[298] = 8;
    REQUIRE(says(lookup_checked(&rows, &in, &tokens), "cases.mlir:12:10: index ? is outside dimension 0, of size 8"));
    REQUIRE(says(lookup_checked(NULL, &in, &tokens), "the result is null"));
    REQUIRE(says(lookup_checked(&rows, &in, NULL), "argument 1 is null"));
    memref_2d_f32 wrong[] = {in, in, in, in};
    wrong[0].sizes[1] = 511, wrong[1].strides[0] = 1, wrong[2].offset = 1, wrong[3].aligned = NULL;
    REQUIRE(says(lookup_checked(&rows, &wrong[0], &tokens), "argument 0 does not have the sizes of `tensor<8x512xf32>`"));
    REQUIRE(says(lookup_checked(&rows, &wrong[1], &tokens), "argument 0 does not have the strides"));
    REQUIRE(says(lookup_checked(&rows, &wrong[2], &tokens), "or the offset"));
    REQUIRE(says(lookup_checked(&rows, &wrong[3], &tokens), "argument 0 has null for its data"));
    tokens.sizes[0] = -1;
    REQUIRE(says(lookup_checked(&rows, &in, &tokens), "argument 1 does not have the sizes"));
    memref_1d_i32 none = {NULL, NULL, 0, {0}, {9}};
    REQUIRE(!lookup_checked(&rows, &in, &none) && rows.sizes[0] == 0);
    lookup_free(&rows);
}

static void layouts(void) {
    float cells[12] = {0, 7}, result = 0;
    memref_2d_f32 x = {cells, cells, 1, {2, 3}, {6, 2}}, column = {cells, cells, 0, {3, 1}, {1, 99}};
    memref_unranked any = {2, &column};
    REQUIRE(!first_checked(&result, &x, &any) && result == 7);
    any.descriptor = NULL;
    REQUIRE(says(first_checked(&result, &x, &any), "the descriptor of argument 1 is null"));
    any.rank = -1;
    REQUIRE(says(first_checked(&result, &x, &any), "argument 1 has a rank outside"));
    x.strides[1] = 1;
    REQUIRE(says(first_checked(&result, &x, &any), "argument 0 does not have the strides"));
}

static void calls_and_globals(void) {
    int32_t sum = 0;
    UNTIL_IT_HAS_MEMORY(descend_checked(&sum, 100, 7));
    REQUIRE(sum == 5057);
    REQUIRE(says(descend_checked(&sum, 100, 0), "100% %lld wrong") && all_is_freed());
    REQUIRE(says(receive_checked(0), "wrong") && !receive_checked(1) && all_is_freed());
    static _Alignas(64) float array[17];
    static char workspace[aligned_workspace_bytes];
    int64_t rest = 1;
    REQUIRE(!aligned_into(workspace, array + 1, &rest) && rest == 0);
    REQUIRE(says(keep_checked(-5), "wrong") && live == 1);
    REQUIRE(!release_checked(&sum) && sum == -5);
}

static void threads(void) {
    int32_t values[64];
    memref_1d_i32 x = memref_1d_i32_of(values, 64);
    for (int wrong = 0; wrong <= 64; wrong++) {
        for (int i = 0; i < 64; i++) values[i] = i != wrong;
        const char *message = each_checked(&x);
        REQUIRE(wrong < 64 ? says(message, "wrong") : !message && values[63] == 2);
        REQUIRE(all_is_freed());
    }
    static char workspace[each_workspace_bytes];
    calls = 0;
    REQUIRE(!each_into(workspace, values) && values[0] == 4 && values[63] == 4 && calls == 0);
    values[40] = 0;
    REQUIRE(says(each_into(workspace, values), "wrong"));

    // A worker that gets no memory borrows its caller's.
    static float a[96 * 200], b[200 * 200], c[96 * 200];
    static char room[product_workspace_bytes];
    for (int i = 0; i < 200 * 200; i++) a[i % (96 * 200)] = 1, b[i] = i / 200;
    allowed = 0;
    for (int round = 0; round < 5; round++) {
        REQUIRE(!product_into(room, a, b, c));
        for (int i = 0; i < 96 * 200; i++) REQUIRE(c[i] == i % 200 * 200);
    }
    allowed = -1;
}

int main(void) {
    void (*const parts[])(void) = {lookups, layouts, calls_and_globals, threads};
    for (int part = 0; part < 4; part++) {
        parts[part]();
        REQUIRE(all_is_freed());
    }
}
