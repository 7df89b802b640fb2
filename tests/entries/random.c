// Calls the programs of `generator.rs` in each way, and compares with `NAME_plain`.

#include "heap.h"

enum { CELLS = 36 * 36, MARGIN = 256 };

typedef int32_t Square[CELLS];
typedef struct { memref_2d_i32 at[3]; } Results;
typedef void Plain(const int32_t *, const int32_t *, int32_t *, int32_t *, int32_t *);
typedef const char *Checked(Results *, const memref_2d_i32 *, const memref_2d_i32 *);
typedef const char *Into(void *, const int32_t *, const int32_t *, int32_t *, int32_t *, int32_t *);

static uint64_t state;
static long asserts, failing_assert;
static Square given[2], wanted[3], found[3];

bool choose(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 63;
}

bool holds(void) { return asserts++ != failing_assert; }

static void start(int round, long failing, long granted) {
    state = round, asserts = calls = 0, failing_assert = failing, allowed = granted;
}

static void in_workspace(int round, Into *into, size_t bytes) {
    unsigned char *room = __real_malloc(bytes + 2 * MARGIN);
    memset(room, round, bytes + 2 * MARGIN);
    memset(found, 0, sizeof found);
    start(round, -1, -1);
    REQUIRE(!into(room + MARGIN - round, given[0], given[1], found[0], found[1], found[2]));
    REQUIRE(!memcmp(found, wanted, sizeof wanted) && calls == 0);

    memcpy(found, given, sizeof given);
    start(round, -1, -1);
    REQUIRE(!into(room + MARGIN - round, found[0], found[1], found[0], found[1], found[2]));
    REQUIRE(!memcmp(found, wanted, sizeof wanted));
    for (int at = 0; at < MARGIN - round; at++) REQUIRE(room[at] == round && room[MARGIN - round + bytes + at] == round);
    __real_free(room);
}

static void on_heap(int round, Checked *checked) {
    memref_2d_i32 a = memref_2d_i32_of(given[0], 36, 36), b = memref_2d_i32_of(given[1], 36, 36);
    Results results;
    start(round, -1, -1);
    REQUIRE(!checked(&results, &a, &b));
    for (int at = 0; at < 3; at++) {
        REQUIRE(!memcmp(results.at[at].aligned, wanted[at], sizeof(Square)));
        free(results.at[at].allocated);
    }
    long all_asserts = asserts, all_calls = calls;
    for (long failing = 0; failing < all_asserts; failing += 1 + failing / 8) {
        start(round, failing, -1);
        REQUIRE(says(checked(&results, &a, &b), "as planned") && live == 0);
    }
    for (long granted = 0; granted < all_calls; granted += 1 + granted / 8) {
        start(round, -1, granted);
        REQUIRE(says(checked(&results, &a, &b), "cannot allocate") && live == 0);
    }
}

static void run(int seed, Plain *plain, Checked *checked, Into *into, size_t bytes) {
    fprintf(stderr, "seed %d\n", seed);
    for (int round = 0; round < 5; round++) {
        for (int at = 0; at < CELLS; at++) given[0][at] = 3 * at + 1, given[1][at] = at * at;
        start(round, -1, -1);
        plain(given[0], given[1], wanted[0], wanted[1], wanted[2]);
        in_workspace(round, into, bytes);
        on_heap(round, checked);
        for (int at = 0; at < CELLS; at++) REQUIRE(given[0][at] == 3 * at + 1 && given[1][at] == at * at);
        REQUIRE(live == 0);
    }
}

#define CASE(n) run(n, case##n##_plain, (Checked *)case##n##_checked, case##n##_into, case##n##_workspace_bytes)
