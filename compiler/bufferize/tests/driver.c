// Calls each of CASES, prints what it sees, and stops at any breach of the contract on buffers.
// It is linked with --wrap for malloc and free.

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    int32_t *allocated, *aligned;
    int64_t offset, sizes[2], strides[2];
} Matrix;

typedef struct {
    int64_t rank;
    Matrix *matrix;
} Unranked;

typedef void Case(Matrix results[3], Matrix *a, Matrix *b, int32_t n);

#define CASE(seed) Case _mlir_ciface_case##seed;
#include "cases.h"
#undef CASE

static void require(bool holds, const char *breach) {
    if (!holds) {
        printf("%s\n", breach);
        exit(1);
    }
}

// No memory is used twice, and all that is not live holds junk.
enum { LIVE = 0x11fe, HEADER = 16 };
static _Alignas(16) char heap[1 << 26];
static size_t used, live, allocations;

void *__wrap_malloc(size_t bytes) {
    size_t *header = (size_t *)(heap + used);
    used += HEADER + (bytes + 15) / 16 * 16;
    require(used <= sizeof heap, "out of memory");
    header[0] = LIVE, header[1] = bytes, live++, allocations++;
    return memset(header + 2, (int)allocations, bytes);
}

void __wrap_free(void *block) {
    size_t *header = (size_t *)block - 2;
    require((char *)header >= heap && (char *)header < heap + used && header[0] == LIVE, "a wrong free");
    header[0] = 0, live--;
    memset(block, (int)allocations, header[1]);
}

static uint64_t state;

bool choose(void) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return state >> 63;
}

static void print(const Matrix *m) {
    for (int64_t i = 0; i < m->sizes[0]; i++)
        for (int64_t j = 0; j < m->sizes[1]; j++)
            printf(" %d", m->aligned[m->offset + i * m->strides[0] + j * m->strides[1]]);
    printf(";");
}

void _mlir_ciface_observe(Unranked *tensor) { print(tensor->matrix); }

static void run(int seed, Case *function) {
    static const int32_t first[16] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53};
    static const int32_t second[16] = {1, 4, 9, 16, 25, 36, 49, 64, 81, 100, 121, 144, 169, 196, 225, 256};
    // The arguments are in read-only memory.
    Matrix a = {NULL, (int32_t *)first, 0, {4, 4}, {4, 1}}, b = {NULL, (int32_t *)second, 0, {4, 4}, {4, 1}};
    printf("\nseed %d:", seed);
    fflush(stdout);
    for (int round = 0; round < 6; round++) {
        Matrix results[3];
        state = 1000 * seed + round, used = 0;
        function(results, &a, &b, 1000 + round);
        for (Matrix *m = results; m < results + 3; m++) {
            require(m->offset == 0 && m->strides[1] == 1 && m->strides[0] == m->sizes[1], "a result is not row-major");
            print(m);
            free(m->allocated);
        }
        require(live == 0, "a leak");
    }
}

int main(void) {
#define CASE(seed) run(seed, _mlir_ciface_case##seed);
#include "cases.h"
    printf("\n%zu\n", allocations);
}
