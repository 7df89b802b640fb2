#include <stdio.h>

extern int count;
extern const int table[2];
int digits1(void), digits2(void), bump1(void), bump2(void);
const int *table1(void);

int main(void) {
  printf("%d %d\n", digits1(), digits2());
  count = 40;
  int once = bump1();
  int twice = bump1();
  printf("count %d %d %d, same table %d, ", once, twice, count, table1() == table);
  printf("other count %d\n", bump2());
}
