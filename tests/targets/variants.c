/* Calls the kernels of `variants.mlir`, and prints a hash of their results and how many registers they failed to keep.
 * With an argument, a kernel faults instead. Then it prints the address of each frame, and how many registers
 * unwinding has failed to restore. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 45, DEPTH = 67, COLUMNS = 83 };

struct matrix {
  float *allocated, *aligned;
  int64_t offset, sizes[2], strides[2];
};

void _mlir_ciface_multiply(struct matrix *, struct matrix *, struct matrix *);
void _mlir_ciface_roots(struct matrix *, struct matrix *);

static struct matrix a, b, c;
static int wrong;

static void call_kernels(void) {
  _mlir_ciface_multiply(&a, &b, &c);
  _mlir_ciface_roots(&a, &c);
}

static void (*volatile callee)(void) = call_kernels;

static void finish(void) {
  printf("%d wrong\n", wrong);
  exit(0);
}

/* Gives a register a value of its own. */
#define MARK(number, name) "mov $" #number ", %%" #name "\n"
#define MARK_XMM(number) "mov $10" #number ", %%rax\n movq %%rax, %%xmm" #number "\n"

#ifdef _WIN32
#include <windows.h>

/* Called from C, the function's address would be kept in one of the marked registers. */
#define CAPTURE(context) \
  __asm__ volatile("lea %0, %%rcx\n call *__imp_RtlCaptureContext(%%rip)" : "=m"(context) :: "rax", "rcx")

static CONTEXT before, after;

static void compare(const CONTEXT *now) {
  wrong = (now->Rbx != before.Rbx) + (now->Rbp != before.Rbp) + (now->Rsi != before.Rsi) + (now->Rdi != before.Rdi) +
          (memcmp(&now->R12, &before.R12, 4 * sizeof now->R12) != 0) +
          (memcmp(&now->Xmm6, &before.Xmm6, 10 * sizeof now->Xmm6) != 0);
}

static __attribute__((noinline)) void call_marked(void) {
  __asm__ volatile(MARK(1, rbx) MARK(2, rsi) MARK(3, rdi) MARK(4, r12) MARK(5, r13) MARK(6, r14) MARK(7, r15)
                   MARK_XMM(6) MARK_XMM(7) MARK_XMM(8) MARK_XMM(9) MARK_XMM(10)
                   MARK_XMM(11) MARK_XMM(12) MARK_XMM(13) MARK_XMM(14) MARK_XMM(15)
                   ::: "rax", "rbx", "rsi", "rdi", "r12", "r13", "r14", "r15",
                       "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
  CAPTURE(before);
  callee();
  CAPTURE(after);
  compare(&after);
}

static LONG CALLBACK on_fault(EXCEPTION_POINTERS *fault) {
  CONTEXT now = *fault->ContextRecord;
  while (now.Rsp < before.Rsp) {
    DWORD64 base, frame;
    void *data;
    RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(now.Rip, &base, NULL);
    printf("%llu\n", now.Rip - base);
    RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, now.Rip, function, &now, &data, &frame, NULL);
  }
  compare(&now);
  finish();
}

static void catch_faults(void) { AddVectoredExceptionHandler(1, on_fault); }
#else
#include <signal.h>
#include <unwind.h>

static __attribute__((noinline)) void call_marked(void) {
  __asm__ volatile(MARK(3, rbx) MARK(12, r12) MARK(13, r13) MARK(14, r14) MARK(15, r15)
                   ::: "rbx", "r12", "r13", "r14", "r15");
  callee();
  __asm__ volatile("lea -57(%%rbx, %%r12), %%eax\n add %%r13d, %%eax\n add %%r14d, %%eax\n add %%r15d, %%eax"
                   : "=a"(wrong));
}

/* Each register was marked with its number in DWARF. */
static _Unwind_Reason_Code on_frame(struct _Unwind_Context *frame, void *unused) {
  if (_Unwind_GetRegionStart(frame) == (uintptr_t)call_marked) {
    wrong = _Unwind_GetGR(frame, 3) != 3;
    for (int number = 12; number < 16; number++) wrong += _Unwind_GetGR(frame, number) != number;
    finish();
  }
  printf("%lu\n", _Unwind_GetIP(frame));
  return _URC_NO_REASON;
}

/* qemu 7.2 leaves the stack of a signal handler misaligned. */
static __attribute__((force_align_arg_pointer)) void on_fault(int signal) {
  _Unwind_Backtrace(on_frame, NULL);
  abort();
}

static void catch_faults(void) { signal(SIGSEGV, on_fault); }
#endif

static struct matrix filled(int rows, int columns) {
  float *cells = malloc(rows * columns * sizeof *cells);
  for (int at = 0; at < rows * columns; at++) cells[at] = (at * 7919 % 1013 - 400) / 97.0f;
  return (struct matrix){cells, cells, 0, {rows, columns}, {columns, 1}};
}

int main(int count, char **arguments) {
  a = filled(ROWS, DEPTH), b = filled(DEPTH, COLUMNS), c = filled(ROWS, COLUMNS);
  if (count > 1) {
    catch_faults();
    a.aligned = (float *)64;
  }
  call_marked();
  uint32_t hash = 0, bits;
  for (int at = 0; at < ROWS * COLUMNS; at++) {
    memcpy(&bits, &c.aligned[at], sizeof bits);
    hash = hash * 31 + bits;
  }
  printf("%x\n", hash);
  finish();
}
