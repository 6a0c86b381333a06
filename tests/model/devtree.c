// SPDX-License-Identifier: GPL-2.0-only
#include "devtree.h"
#include "rtkit.h"

#define TWO_AND_TWO	"\t\t#address-cells = <2>;\n\t\t#size-cells = <2>;\n\t\tranges;\n"

/* Prints "reg" for a parent with two address and two size cells. */
static void print_reg(FILE *out, const char *indent, u64 base, u64 size)
{
	fprintf(out, "%sreg = /bits/ 64 <%#lx %#lx>;\n", indent, base, size);
}

void devtree_begin(FILE *out, const char *board, const char *soc)
{
	fprintf(out, "/ {\n\tcompatible = \"apple,%s\", \"apple,%s\", \"apple,arm-platform\";\n",
		board, soc);
	fputs("\n\taliases {\n\t\tgpu = &gpu;\n\t};\n", out);
	/* QEMU drops nodes that are called "memory". */
	fprintf(out, "\n\tram@%llx {\n\t\tdevice_type = \"memory\";\n", MODEL_RAM_BASE);
	print_reg(out, "\t\t", MODEL_RAM_BASE, MODEL_RAM_SIZE);
	fputs("\t};\n\n\treserved-memory {\n" TWO_AND_TWO, out);
}

void devtree_region(FILE *out, const char *label, const char *node, struct model_window region,
		    const char *more)
{
	fprintf(out, "\n\t\t%s: %s@%lx {\n", label, node, region.base);
	print_reg(out, DEVTREE_INDENT, region.base, region.size);
	if (more)
		fprintf(out, DEVTREE_INDENT "%s;\n", more);
	fputs(DEVTREE_INDENT "status = \"okay\";\n\t\t};\n", out);
}

void devtree_begin_soc(FILE *out, const char *soc, struct model_window pmgr, u32 domain)
{
	fputs("\t};\n\n\tsoc {\n\t\tcompatible = \"simple-bus\";\n\t\tnonposted-mmio;\n"
	      TWO_AND_TWO, out);
	fprintf(out, "\n\t\tpower-management@%lx {\n"
		"\t\t\tcompatible = \"apple,%s-pmgr\", \"apple,t8103-pmgr\", \"syscon\",\n"
		"\t\t\t\t     \"simple-mfd\";\n"
		"\t\t\t#address-cells = <1>;\n"
		"\t\t\t#size-cells = <1>;\n", pmgr.base, soc);
	print_reg(out, DEVTREE_INDENT, pmgr.base, pmgr.size);
	fprintf(out, "\n\t\t\tps_gfx: power-controller@%x {\n"
		"\t\t\t\tcompatible = \"apple,%s-pmgr-pwrstate\", \"apple,t8103-pmgr-pwrstate\";\n"
		"\t\t\t\treg = <%#x 4>;\n"
		"\t\t\t\t#power-domain-cells = <0>;\n"
		"\t\t\t\t#reset-cells = <0>;\n"
		"\t\t\t\tlabel = \"gfx\";\n"
		"\t\t\t};\n\t\t};\n", domain, soc, domain);
}

void devtree_mailbox(FILE *out, const char *label, const char *soc, u64 base,
		     unsigned int first_irq)
{
	fprintf(out, "\n\t\t%s: mailbox@%lx {\n"
		"\t\t\tcompatible = \"apple,%s-asc-mailbox\", \"apple,asc-mailbox-v4\";\n",
		label, base, soc);
	print_reg(out, DEVTREE_INDENT, base, RTKIT_MAILBOX_SIZE);
	fputs(DEVTREE_INDENT "interrupts = ", out);
	/* To the GIC, 0 means an SPI and 4 means level high. */
	for (unsigned int irq = 0; irq < RTKIT_IRQS; irq++)
		fprintf(out, "%s<0 %u 4>", irq ? ", " : "", MODEL_FIRST_SPI + first_irq + irq);
	fputs(";\n\t\t\tinterrupt-names = \"send-empty\", \"send-not-empty\",\n"
	      "\t\t\t\t\t  \"recv-empty\", \"recv-not-empty\";\n"
	      "\t\t\t#mbox-cells = <0>;\n"
	      "\t\t\tpower-domains = <&ps_gfx>;\n\t\t};\n", out);
}

void devtree_cells(FILE *out, const char *name, const u32 *cells, u32 count)
{
	fprintf(out, DEVTREE_INDENT "apple,%s = <", name);
	for (u32 i = 0; i < count; i++)
		fprintf(out, "%s%u", i ? " " : "", cells[i]);
	fputs(">;\n", out);
}

void devtree_copy(FILE *out, const char *prefix, const char *name, const u32 *words, size_t size)
{
	fprintf(out, DEVTREE_INDENT "apple,sgx-%s%s = [", prefix, name);
	for (size_t i = 0; i < size; i++)
		fprintf(out, "%s%02x", i && i % 4 == 0 ? " " : "", (u8)(words[i / 4] >> i % 4 * 8));
	fputs("];\n", out);
}

void devtree_end(FILE *out)
{
	fputs("\t};\n};\n", out);
}
