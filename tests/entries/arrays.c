// Calls `arrays.mlir`.

#include <sys/mman.h>

#include "heap.h"

enum { ROW = 256, CELLS = 1024 * ROW, BYTES = CELLS * sizeof(float), ROWS_OF_A_PAGE = 64 };

_Static_assert(scale_workspace_bytes == 1, "the result is computed where it is to lie");
_Static_assert(append_workspace_bytes < 4096 && decode_workspace_bytes < BYTES / 8, "no cache is copied");

// Only the first rows can be written, so a copy onto the whole of it would crash.
static float *new_cache(void) {
    float *cache = mmap(NULL, BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    REQUIRE(!mprotect(cache, ROWS_OF_A_PAGE * ROW * sizeof(float), PROT_READ | PROT_WRITE));
    return cache;
}

int main(void) {
    static char workspace[BYTES];
    static float row[ROW], sums[ROW], other[2][CELLS + 1];
    float *keys = new_cache(), *values = new_cache(), oldest;
    for (int32_t at = 0; at < 3; at++) {
        row[0] = row[ROW - 1] = at + 1;
        REQUIRE(!append_into(workspace + 1, keys, values, row, at, values, keys, &oldest) && oldest == 1);
    }
    REQUIRE(keys[3 * ROW - 1] == 3 && values[ROW] == 4);
    REQUIRE(!decode_into(workspace, keys, row, &(int32_t){9}, keys, sums) && sums[0] == 9 && keys[9 * ROW] == 3);

    // With other arrays for the results, and in the other forms, the arguments stay as they are.
    REQUIRE(!append_into(workspace, keys, values, row, 5, other[0], other[1], &oldest));
    REQUIRE(other[0][5 * ROW] == 6 && other[1][ROW] == 2 && keys[5 * ROW] == 0 && calls == 0);
    append_plain(keys, values, row, 6, other[0], other[1], &oldest);
    REQUIRE(other[0][6 * ROW] == 6 && other[1][5 * ROW] == 0 && keys[6 * ROW] == 0 && live == 0);

    REQUIRE(!reshaped_into(NULL, keys, values, 7, keys, values) && keys[5] == 7);
    REQUIRE(!either_into(workspace, true, sums) && sums[1] == 1 && !either_into(workspace, false, sums) && sums[1] == 8);

    // An array needs only its element's alignment.
    REQUIRE(!scale_into(NULL, keys, other[0] + 1) && other[0][1 + ROW] == 4);

    float x[4] = {1, 2, 3, 4}, y[4] = {1, 1, 1, 1};
    REQUIRE(!kept_into(workspace, x, y, y) && y[3] == 5);
    REQUIRE(!embed_into(workspace, x, (int64_t[]){3, 0}, sums) && sums[0] == 4);
    REQUIRE(says(embed_into(workspace, x, (int64_t[]){0, 4}, sums), "out of bounds"));
    REQUIRE(says(embed_into(workspace, x, (int64_t[]){-1, 0}, sums), "out of bounds"));
    REQUIRE(says(kept_into(workspace, x, y, x), "overlaps"));
    REQUIRE(says(scale_into(NULL, other[0], other[0] + 1), "overlaps"));
    REQUIRE(says(append_into(workspace, keys, values, row, 0, keys, values, &oldest), "overlaps"));
    REQUIRE(says(append_into(workspace, keys, NULL, row, 0, values, keys, &oldest), "argument 1 is null"));
    REQUIRE(says(append_into(workspace, keys, values, row, 0, values, keys, NULL), "result 2 is null"));
}
