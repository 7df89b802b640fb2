/* RAM starts here on most RISC-V boards, out of reach of an absolute address.
   qemu needs a page for each kind of access. */
ENTRY(_start)
SECTIONS {
  . = 0x80000000;
  .text : { *(.text .text.*) }
  . = ALIGN(64K);
  .rodata : { *(.rodata .rodata.*) }
  . = ALIGN(64K);
  .data : { *(.data .data.*) }
  .bss : { *(.bss .bss.*) }
}
