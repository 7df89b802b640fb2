#include <stdint.h>
#include <stdio.h>

int merged1(void), merged2(void), replaced1(void), replaced2(void), missing1(void), missing2(void);
int inline_function(void), _mlir_ciface_hook(void);
void print1(void), print2(void);
extern char block[], neighbour1[], neighbour2[];

int hook(void) { return 7; }

static int is_clear_of_block(const char *other) { return (uintptr_t)other - (uintptr_t)block >= 2000; }

int main(void) {
  volatile uintptr_t address = (uintptr_t)block;
  printf("merged %d %d, replaced %d %d, ", merged1(), merged2(), replaced1(), replaced2());
  printf("from C %d %d, ", inline_function(), _mlir_ciface_hook());
  printf("missing %d %d, ", missing1(), missing2());
  printf("common %d %d\n", is_clear_of_block(neighbour1) && is_clear_of_block(neighbour2), address % 256 == 0);
  print1();
  print2();
}
