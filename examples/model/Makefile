MEMREFC ?= memrefc
CFLAGS ?= -O2 -Wall
LDLIBS = -lm

.PHONY: run export clean

run: main
	./main

main: main.o circle.o
main.o: circle.h

# PyTorch calls the model `main`, as C does the program.
%.o %.h: %.mlir
	+$(MEMREFC) $< --rename main=classify -o $*.o --header $*.h

# Writes circle.mlir anew. It needs torch and torch-mlir.
export:
	python3 export.py

clean:
	$(RM) main main.o circle.o circle.h
