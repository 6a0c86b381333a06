// SPDX-License-Identifier: GPL-2.0-only
/* The device tree, as a fragment to append to that of QEMU's virt machine. */
#include "board.h"
#include "rtkit.h"

#define INDENT		"\t\t\t"
#define TWO_AND_TWO	"\t\t#address-cells = <2>;\n\t\t#size-cells = <2>;\n\t\tranges;\n"

/* Prints "reg" for a parent with two address and two size cells. */
static void print_reg(FILE *out, const char *indent, u64 base, u64 size)
{
	fprintf(out, "%sreg = /bits/ 64 <%#lx %#lx>;\n", indent, base, size);
}

static void print_region(FILE *out, const char *label, const char *node, u64 base, u32 size)
{
	fprintf(out, "\n\t\t%s: %s@%lx {\n", label, node, base);
	print_reg(out, INDENT, base, size);
	fputs(INDENT "status = \"okay\";\n\t\t};\n", out);
}

static void print_memory(FILE *out, enum g16_tree tree)
{
	/* QEMU drops nodes that are called "memory". */
	fprintf(out, "\n\tram@%llx {\n\t\tdevice_type = \"memory\";\n", MODEL_RAM_BASE);
	print_reg(out, "\t\t", MODEL_RAM_BASE, MODEL_RAM_SIZE);

	fputs("\t};\n\n\treserved-memory {\n" TWO_AND_TWO, out);
	print_region(out, "uat_ttbs", "uat-ttbs", G16_TTBS, 0x4000);
	print_region(out, "uat_pagetables", "uat-pagetables", G16_PAGETABLES, G16_PAGETABLES_SIZE);
	print_region(out, "uat_l2", "uat-l2", G16_L2, tree == TREE_OVERLAP ? 0x8000 : 0x4000);
	print_region(out, "uat_handoff", "uat-handoff", G16_HANDOFF, 0x4000);
	print_region(out, "gpu_firmware", "gpu-firmware", G16_FW_DATA, G16_FW_DATA_SIZE);
	fputs("\t};\n", out);
}

static void print_power_manager(FILE *out)
{
	fprintf(out, "\n\t\tpower-management@%llx {\n"
		"\t\t\tcompatible = \"apple,t8132-pmgr\", \"apple,t8103-pmgr\", \"syscon\",\n"
		"\t\t\t\t     \"simple-mfd\";\n"
		"\t\t\t#address-cells = <1>;\n"
		"\t\t\t#size-cells = <1>;\n", G16_PMGR);
	print_reg(out, INDENT, G16_PMGR, G16_PMGR_SIZE);
	fprintf(out, "\n\t\t\tps_gfx: power-controller@%x {\n"
		"\t\t\t\tcompatible = \"apple,t8132-pmgr-pwrstate\", \"apple,t8103-pmgr-pwrstate\";\n"
		"\t\t\t\treg = <%#x 4>;\n"
		"\t\t\t\t#power-domain-cells = <0>;\n"
		"\t\t\t\t#reset-cells = <0>;\n"
		"\t\t\t\tlabel = \"gfx\";\n"
		"\t\t\t};\n\t\t};\n", G16_PS_GFX, G16_PS_GFX);
}

static void print_mailbox(FILE *out)
{
	fprintf(out, "\n\t\tagx_mbox: mailbox@%llx {\n"
		"\t\t\tcompatible = \"apple,t8103-asc-mailbox\", \"apple,asc-mailbox-v4\";\n",
		G16_MAILBOX);
	print_reg(out, INDENT, G16_MAILBOX, RTKIT_MAILBOX_SIZE);
	fputs(INDENT "interrupts = ", out);
	/* To the GIC, 0 means an SPI and 4 means level high. */
	for (int irq = 0; irq < RTKIT_IRQS; irq++)
		fprintf(out, "%s<0 %d 4>", irq ? ", " : "", MODEL_FIRST_SPI + irq);
	fputs(";\n\t\t\tinterrupt-names = \"send-empty\", \"send-not-empty\",\n"
	      "\t\t\t\t\t  \"recv-empty\", \"recv-not-empty\";\n"
	      "\t\t\t#mbox-cells = <0>;\n"
	      "\t\t\tpower-domains = <&ps_gfx>;\n\t\t};\n", out);
}

static void print_cells(FILE *out, const char *name, const u32 *cells, u32 count)
{
	fprintf(out, INDENT "apple,%s = <", name);
	for (u32 i = 0; i < count; i++)
		fprintf(out, "%s%u", i ? " " : "", cells[i]);
	fputs(">;\n", out);
}

/* Copies from Apple's own device tree are little-endian. */
static void print_copy(FILE *out, const char *prefix, const char *name, const u32 *words,
		       size_t size)
{
	fprintf(out, INDENT "apple,sgx-%s%s = [", prefix, name);
	for (size_t i = 0; i < size; i++)
		fprintf(out, "%s%02x", i && i % 4 == 0 ? " " : "", (u8)(words[i / 4] >> i % 4 * 8));
	fputs("];\n", out);
}

static void print_copy_if_set(FILE *out, const char *name, u32 value)
{
	if (value)
		print_copy(out, "", name, &value, sizeof(value));
}

static void print_identity(FILE *out, const struct g16_board *b, enum g16_tree tree)
{
	static const char *const names[] = {
		"firmware-version", "firmware-compat", "firmware-abi",
	};
	static const u32 version[] = { 26, 6, 2 }, unknown;

	fprintf(out, INDENT "apple,firmware-build = \"%s\";\n",
		tree == TREE_BAD_BUILD ? "mBoot-20457.1.29" : "mBoot-18000.161.10");
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		if (tree == TREE_NO_VERSION)
			print_cells(out, names[i], &unknown, 1);
		else
			print_cells(out, names[i], version, ARRAY_SIZE(version));
	}
	print_cells(out, "chip-revision", &b->revision, 1);
	fputs(INDENT "apple,rtkit-private-vm-region = <0xfffffc00 0 0x20 0>;\n", out);
}

static void print_performance(FILE *out, const struct g16_board *b, enum g16_tree tree)
{
	static const char *const names[G16_LADDERS] = {
		"m4-freq-a", "m4-freq-b", "m4-index-a", "m4-index-b",
		"m4-core-voltage", "m4-memory-voltage", "m4-relative-a", "m4-relative-b",
	};
	u32 power[G16_MAX_STATES];

	for (int i = 0; i < G16_LADDERS; i++)
		print_cells(out, names[i], b->ladders[i],
			    b->states - (tree == TREE_SHORT_LADDER && i == V_CORE));

	for (u32 i = 0; i < b->states; i++)
		power[i] = b->max_power * b->ladders[REL_A][i] / 100;
	if (b->power_ladder)
		print_cells(out, "m4-power-mw", power, b->states);
	else
		print_cells(out, "m4-max-power-mw", &b->max_power, 1);
	if (tree != TREE_NO_PROPERTY)
		print_cells(out, "m4-core-mask", &b->core_mask, 1);
	if (b->sensor_mask)
		print_cells(out, "m4-sensor-mask", &b->sensor_mask, 1);
}

static void print_copies(FILE *out, const struct g16_board *b, enum g16_tree tree)
{
	/* Only the address that starts the last record counts; the first leads astray. */
	const u32 irq[2][5] = {
		{ 0x81010040, 3, 0x81010240, 3, 1 },
		{ b->irq, b->irq >> 32, b->irq + 0x200, b->irq >> 32, 0x4000 },
	};

	fputs(INDENT "apple,sgx-name = \"sgx\";\n"
	      INDENT "apple,sgx-compatible = \"gpu,t8132\";\n", out);
	if (b->two_irq_records)
		print_copy(out, "", "meta-sw-interrupt", (const u32 *)irq, sizeof(irq));
	else
		print_copy(out, "", "meta-sw-interrupt", irq[1], sizeof(irq[1]));
	print_copy_if_set(out, "gpu-power-sample-period", b->period_ms);
	print_copy_if_set(out, "gpu-pwr-sample-period-aic-clks", b->period_ticks);
	print_copy_if_set(out, "no-gpc", b->no_gpc);
	print_copy_if_set(out, "active-mcc-bit-vector", b->mcc);

	for (unsigned int i = 0; i < G16_TUNABLES; i++) {
		bool cut = tree == TREE_SHORT_TUNABLE && i == TUNABLE(duty);
		u32 value = g16_tunable_bits(b, i);

		if (b->has_tunable[i] || cut)
			print_copy(out, "gpu-", g16_tunable_name(i), &value, sizeof(value) - cut);
	}
}

static void print_gpu(FILE *out, const struct g16_board *b, enum g16_tree tree)
{
	bool l2 = tree != TREE_NO_REGION;

	fprintf(out, "\n\t\tgpu: gpu@%llx {\n"
		INDENT "compatible = \"apple,agx-t8132\";\n"
		INDENT "reg = /bits/ 64 <%#llx %#x>, /bits/ 64 <%#llx %#x>;\n"
		INDENT "reg-names = \"asc\", \"sgx\";\n"
		INDENT "mboxes = <&agx_mbox>;\n"
		INDENT "power-domains = <&ps_gfx>;\n",
		G16_ASC, G16_ASC, G16_ASC_SIZE, G16_SGX, G16_SGX_SIZE);
	fprintf(out, INDENT "memory-region = <&uat_ttbs>, <&uat_pagetables>, %s%s;\n",
		l2 ? "<&uat_l2>, " : "", "<&uat_handoff>, <&gpu_firmware>");
	fprintf(out, INDENT "memory-region-names = \"ttbs\", \"pagetables\", %s%s;\n",
		l2 ? "\"l2\", " : "", "\"handoff\", \"firmware\"");
	fputs(INDENT "status = \"okay\";\n", out);
	print_identity(out, b, tree);
	print_performance(out, b, tree);
	print_copies(out, b, tree);
	fputs("\t\t};\n", out);
}

void g16_print_tree(const struct g16_board *b, enum g16_tree tree, FILE *out)
{
	fprintf(out, "/ {\n\tcompatible = \"apple,%s\", \"apple,t8132\", \"apple,arm-platform\";\n",
		b->name);
	fputs("\n\taliases {\n\t\tgpu = &gpu;\n\t};\n", out);
	print_memory(out, tree);
	fputs("\n\tsoc {\n\t\tcompatible = \"simple-bus\";\n\t\tnonposted-mmio;\n"
	      TWO_AND_TWO, out);
	print_power_manager(out);
	print_mailbox(out);
	print_gpu(out, b, tree);
	fputs("\t};\n};\n", out);
}
