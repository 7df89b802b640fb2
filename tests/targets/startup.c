#include <stdio.h>

extern int shared1;
void again2(void);
int read1(void);

void note(int number) { printf("%d", number); }

int main(void) {
  printf(" main ");
  shared1 += 4;
  note(read1());
  again2();
  printf(" end ");
}
