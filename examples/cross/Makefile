# Builds for another machine, and runs the program in an emulator. Try ISA=riscv64 or ISA=s390x after `make clean`.
ISA ?= aarch64
MEMREFC ?= memrefc
CC = $(ISA)-linux-gnu-gcc

.PHONY: run clean

run: main
	qemu-$(ISA) ./main

main: main.c primes.o primes.h
	$(CC) -static main.c primes.o -lm -o $@

%.o %.h: %.mlir
	$(MEMREFC) $< --target $(ISA)-linux-gnu -o $*.o --header $*.h

clean:
	$(RM) main primes.o primes.h
