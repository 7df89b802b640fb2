MEMREFC ?= memrefc
CFLAGS ?= -O2 -Wall
LDLIBS = -lm

.PHONY: run clean

run: main
	./main

main: main.o smooth.o
main.o: smooth.h

# With `+`, memrefc shares the cores that `make -j` has.
%.o %.h: %.mlir
	+$(MEMREFC) $< -o $*.o --header $*.h

clean:
	$(RM) main main.o smooth.o smooth.h
