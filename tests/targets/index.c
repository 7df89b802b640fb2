// The other side of `index.mlir`. INDEX is the C type of `index`.

#include <assert.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

struct view {
  double *allocated, *aligned;
  INDEX offset, sizes[2], strides[2];
};

struct unranked {
  INDEX rank;
  struct view *view;
};

void _mlir_ciface_copy(struct view *, struct view *);
void erase_rank(double *, double *, INDEX, INDEX, INDEX, INDEX, INDEX);
double element(double *, double *, INDEX offset, INDEX size, INDEX stride, INDEX i);

void _mlir_ciface_c_rank(struct unranked *memref) {
  struct view *view = memref->view;
  assert(view->offset == 8 && view->sizes[0] == 2 && view->sizes[1] == 3);
  assert(view->strides[0] == -3 && view->strides[1] == -1);
  printf("rank %d\n", (int)memref->rank);
}

int main(void) {
  double cells[] = {0, 1, 2, 10, 11, 12, 20, 21, 22};
  // Negative strides go wrong unless they are sign-extended.
  struct view backwards = {cells, cells, 8, {2, 3}, {-3, -1}}, copy;
  _mlir_ciface_copy(&copy, &backwards);
  assert(copy.offset == 0 && copy.sizes[0] == 2 && copy.sizes[1] == 3 && copy.strides[0] == 3 && copy.strides[1] == 1);
  for (int at = 0; at < 6; at++) printf("%d ", (int)copy.aligned[at]);
  printf("\n");
  free(copy.allocated);
  erase_rank(cells, cells, 8, 2, 3, -3, -1);
  // The subscript fits in 32 bits, but the distance in bytes does not.
  double *far = (double *)((uintptr_t)cells - ((uintptr_t)8 << 30));
  assert(element(far, far, 4, 2, 1 << 30, 1) == 11);
  return 0;
}
