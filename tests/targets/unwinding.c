/* Unwinds from a callback to the caller of an MLIR function, which must then have the registers that it had. */
#include <stdio.h>
#include <string.h>
#include <windows.h>

void few(void), many(void);
long long integer(void) { return -1; }
double real(void) { return -1; }

static CONTEXT before;
static int wrong;

static void unwind_once(CONTEXT *context) {
  DWORD64 base, frame;
  void *data;
  RUNTIME_FUNCTION *function = RtlLookupFunctionEntry(context->Rip, &base, NULL);
  RtlVirtualUnwind(UNW_FLAG_NHANDLER, base, context->Rip, function, context, &data, &frame, NULL);
}

void inspect(void) {
  CONTEXT now;
  RtlCaptureContext(&now);
  unwind_once(&now);
  unwind_once(&now);
  wrong = (now.Rbx != before.Rbx) + (now.Rbp != before.Rbp) + (now.Rsi != before.Rsi) + (now.Rdi != before.Rdi) +
          (now.Rsp != before.Rsp) + (memcmp(&now.R12, &before.R12, 4 * sizeof now.R12) != 0) +
          (memcmp(&now.Xmm6, &before.Xmm6, 10 * sizeof now.Xmm6) != 0);
}

/* Gives each register a value of its own. */
#define MARK(number, name) "mov $" #number ", %%" #name "\n"
#define MARK_XMM(number) "mov $10" #number ", %%rax\n movq %%rax, %%xmm" #number "\n"

static void (*volatile callee)(void);

static __attribute__((noinline)) void call_marked(void) {
  __asm__ volatile(MARK(1, rbx) MARK(2, rsi) MARK(3, rdi) MARK(4, r12) MARK(5, r13) MARK(6, r14) MARK(7, r15)
                   MARK_XMM(6) MARK_XMM(7) MARK_XMM(8) MARK_XMM(9) MARK_XMM(10)
                   MARK_XMM(11) MARK_XMM(12) MARK_XMM(13) MARK_XMM(14) MARK_XMM(15)
                   ::: "rax", "rbx", "rsi", "rdi", "r12", "r13", "r14", "r15",
                       "xmm6", "xmm7", "xmm8", "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");
  RtlCaptureContext(&before);
  callee();
}

int main(void) {
  callee = few;
  call_marked();
  printf("few: %d wrong\n", wrong);
  callee = many;
  call_marked();
  printf("many: %d wrong\n", wrong);
}
