// SPDX-License-Identifier: GPL-2.0-only
/* The device tree, as a fragment to append to that of QEMU's virt machine. */
#include "board.h"
#include "devtree.h"

#define INDENT		DEVTREE_INDENT

static void print_region(FILE *out, const char *label, const char *node, u64 base, u32 size)
{
	devtree_region(out, label, node, (struct model_window){ base, size }, NULL);
}

static void print_regions(FILE *out, enum g16_tree tree)
{
	print_region(out, "uat_ttbs", "uat-ttbs", G16_TTBS, 0x4000);
	print_region(out, "uat_pagetables", "uat-pagetables", G16_PAGETABLES, G16_PAGETABLES_SIZE);
	print_region(out, "uat_l2", "uat-l2", G16_L2, tree == TREE_OVERLAP ? 0x8000 : 0x4000);
	print_region(out, "uat_handoff", "uat-handoff", G16_HANDOFF, 0x4000);
	print_region(out, "gpu_firmware", "gpu-firmware", G16_FW_DATA, G16_FW_DATA_SIZE);
}

static void print_copy_if_set(FILE *out, const char *name, u32 value)
{
	if (value)
		devtree_copy(out, "", name, &value, sizeof(value));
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
			devtree_cells(out, names[i], &unknown, 1);
		else
			devtree_cells(out, names[i], version, ARRAY_SIZE(version));
	}
	devtree_cells(out, "chip-revision", &b->revision, 1);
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
		devtree_cells(out, names[i], b->ladders[i],
			      b->states - (tree == TREE_SHORT_LADDER && i == V_CORE));

	for (u32 i = 0; i < b->states; i++)
		power[i] = b->max_power * b->ladders[REL_A][i] / 100;
	if (b->power_ladder)
		devtree_cells(out, "m4-power-mw", power, b->states);
	else
		devtree_cells(out, "m4-max-power-mw", &b->max_power, 1);
	if (tree != TREE_NO_PROPERTY)
		devtree_cells(out, "m4-core-mask", &b->core_mask, 1);
	if (b->sensor_mask)
		devtree_cells(out, "m4-sensor-mask", &b->sensor_mask, 1);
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
		devtree_copy(out, "", "meta-sw-interrupt", (const u32 *)irq, sizeof(irq));
	else
		devtree_copy(out, "", "meta-sw-interrupt", irq[1], sizeof(irq[1]));
	print_copy_if_set(out, "gpu-power-sample-period", b->period_ms);
	print_copy_if_set(out, "gpu-pwr-sample-period-aic-clks", b->period_ticks);
	print_copy_if_set(out, "no-gpc", b->no_gpc);
	print_copy_if_set(out, "active-mcc-bit-vector", b->mcc);

	for (unsigned int i = 0; i < G16_TUNABLES; i++) {
		bool cut = tree == TREE_SHORT_TUNABLE && i == TUNABLE(duty);
		u32 value = g16_tunable_bits(b, i);

		if (b->has_tunable[i] || cut)
			devtree_copy(out, "gpu-", g16_tunable_name(i), &value, sizeof(value) - cut);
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
	devtree_begin(out, b->name, "t8132");
	print_regions(out, tree);
	devtree_begin_soc(out, "t8132", (struct model_window){ G16_PMGR, G16_PMGR_SIZE },
			  G16_PS_GFX);
	devtree_mailbox(out, "agx_mbox", "t8103", G16_MAILBOX, 0);
	print_gpu(out, b, tree);
	devtree_end(out);
}
