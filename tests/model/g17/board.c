// SPDX-License-Identifier: GPL-2.0-only
/* The MacBook Neo, a made-up machine that differs wherever one may, and their device trees. */
#include "board.h"
#include "devtree.h"
#include "rtkit.h"

#define INDENT		DEVTREE_INDENT
#define ASC_SIZE	0x88000
#define HZ_PER_MHZ	1000000

const u32 g17_index_a[G17_STATES] = { 0, 1, 2, 3, 4, 5, 7, 9, 11, 13, 15 };
const u32 g17_index_b[G17_STATES] = { 0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 14 };
const u32 g17_listed_mhz[G17_LISTED_STATES] = {
	0, 338, 492, 618, 796, 928, 952, 1056, 1053, 1170, 1152, 1278, 1204, 1338, 1326, 1470,
};

/* Four of the reserved regions lie just below @top, which on a Mac is the end of RAM. */
#define REGIONS(top, data) { \
	{ (top) - 0x48000, 0x4000 }, { (top) - 0xc8000, 0x80000 }, { (top) - 0xcc000, 0x4000 }, \
	{ (top) - 0xd0000, 0x4000 }, { (data), 0x134000 }, { (data) + 0x134000, 0x12c000 } }

const struct g17_board g17_boards[] = {
	{
		.core_mask = 0x3d,
		.core_mv = { 125, 595, 615, 635, 685, 730, 780, 815, 865, 885, 955 },
		.sram_mv = { 765, 765, 765, 765, 765, 765, 780, 815, 865, 885, 955 },
		.regions = REGIONS(MODEL_RAM_BASE + MODEL_RAM_SIZE, MODEL_RAM_BASE + 0x1d7c000),
	}, {
		/* States 2 and 3 share a voltage. */
		.core_mask = 0x3f,
		.core_mv = { 120, 605, 640, 640, 690, 745, 790, 830, 870, 905, 970 },
		.sram_mv = { 770, 771, 772, 773, 774, 775, 795, 835, 875, 910, 975 },
		.regions = REGIONS(MODEL_RAM_BASE + 0x60000000, MODEL_RAM_BASE + 0x2340000),
	},
};

static const struct {
	const char *name;
	const char *label;
	const char *node;
	const char *prefix;
} regions[G17_REGIONS] = {
	{ "ttbs", "uat_ttbs", "uat-ttbs", "gpu-region" },
	{ "pagetables", "uat_pagetables", "uat-pagetables", "gfx-shared-region" },
	{ "l2", "uat_l2", "uat-l2", "gfx-shared-l2-region" },
	{ "handoff", "uat_handoff", "uat-handoff", "gfx-handoff" },
	{ "firmware", "gpu_firmware", "gpu-firmware", "gfx-data" },
	{ "firmware-secondary", "gpu_firmware_secondary", "gpu-firmware-secondary", "gfx1-data" },
};

struct identity {
	const char *board;
	const char *soc;
	const char *gpu;
	const char *build;
};

/* The other chips get their names alone: the rest of the node stays the A18 Pro's. */
static struct identity identity_of(enum g17_tree tree)
{
	if (tree == G17_TREE_M5)
		return (struct identity){ "j813", "t8142", "g17g", "mBoot-20457.60.65.0.1" };
	if (tree == G17_TREE_M4_MAX)
		return (struct identity){ "j614c", "t6041", "g16c", "mBoot-18000.161.9" };
	return (struct identity){ "j700", "t8140", "g17p",
				  tree == G17_TREE_BAD_BUILD ? "mBoot-20457.1.29" :
							       "mBoot-18000.161.9" };
}

static void copy_range(FILE *out, const char *prefix, struct model_window range)
{
	devtree_copy(out, prefix, "-base", (const u32 []){ range.base, range.base >> 32 }, 8);
	devtree_copy(out, prefix, "-size", (const u32 []){ range.size, range.size >> 32 }, 8);
}

static void copy_states(FILE *out, const char *name, const u32 *millivolts, enum g17_tree tree)
{
	u32 pairs[G17_LISTED_STATES][2];

	for (int i = 0; i < G17_LISTED_STATES; i++)
		pairs[i][0] = g17_listed_mhz[i] * HZ_PER_MHZ;
	for (int state = 0; state < G17_STATES; state++) {
		pairs[g17_index_a[state]][1] = millivolts[state];
		pairs[g17_index_b[state]][1] = millivolts[state];
	}
	if (tree == G17_TREE_BAD_FREQUENCY)
		pairs[G17_LISTED_STATES - 1][0] = 1578 * HZ_PER_MHZ;
	devtree_copy(out, "", name, (const u32 *)pairs,
		     sizeof(pairs) - (tree == G17_TREE_SHORT_LADDER ? sizeof(pairs[0]) : 0));
}

static void print_copies(FILE *out, const struct g17_board *b, enum g17_tree tree)
{
	static const struct { const char *name; u32 value; } words[] = {
		{ "perf-state-count", G17_LISTED_STATES }, { "perf-state-table-count", 1 },
		{ "gpu-num-perf-states", 15 }, { "gpu-power-sample-period", 16 },
		{ "gpu-perf-tgt-utilization", 92 }, { "has-kf", 1 }, { "gptbat-ready", 1 },
		{ "agx-address-space-mgmt-mode", 1 }, { "issue-gmmu-tlbis-at-retype", 1 },
	};
	static const u32 irq[] = { 0x01014048, 3, 0x01014248, 3, 0x4000 };

	fprintf(out, INDENT "apple,sgx-compatible = \"gpu,%s\";\n", identity_of(tree).soc);
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		devtree_copy(out, "", words[i].name, &words[i].value, sizeof(u32));
	devtree_copy(out, "", "meta-sw-interrupt", irq, sizeof(irq));
	copy_states(out, "perf-states", b->core_mv, tree);
	if (tree != G17_TREE_NO_PROPERTY)
		copy_states(out, "perf-states-sram", b->sram_mv, tree);
	for (int i = 0; i < G17_REGIONS; i++)
		copy_range(out, regions[i].prefix, b->regions[i]);
	copy_range(out, "rtkit-private-vm-region",
		   (struct model_window){ 0xfffffc0000000000, 0x2000000000 });
}

static void print_region_lists(FILE *out, enum g17_tree tree)
{
	int omitted = tree == G17_TREE_NO_REGION ? REGION_L2 : -1;

	fputs(INDENT "memory-region = <", out);
	for (int i = 0; i < G17_REGIONS; i++)
		if (i != omitted)
			fprintf(out, " &%s", regions[i].label);
	fputs(tree == G17_TREE_NO_SOURCE ? " >;\n" : " &gpu_source_memory >;\n", out);
	fputs(INDENT "memory-region-names = ", out);
	for (int i = 0; i < G17_REGIONS; i++)
		if (i != omitted)
			fprintf(out, "%s\"%s\"", i ? ", " : "", regions[i].name);
	fputs(";\n", out);
}

static void print_gpu(FILE *out, const struct g17_board *b, enum g17_tree tree)
{
	const struct identity id = identity_of(tree);
	const u32 abi = tree == G17_TREE_BAD_ABI ? 2 : 1;
	bool both = tree != G17_TREE_NO_MAILBOX;

	fprintf(out,
		"\n\t\tgpu: gpu@%llx {\n"
		INDENT "compatible = \"apple,agx-%s\", \"apple,agx-%s\";\n",
		G17_SGX, id.soc, id.gpu);
	fprintf(out, INDENT "reg = /bits/ 64 <%#llx %#x %#llx %#x %#llx %#x %#llx 0x12c000>;\n",
		G17_SGX, G17_SGX_SIZE, G17_ASC(PRIMARY), ASC_SIZE, G17_ASC(SECONDARY), ASC_SIZE,
		G17_SGX + 0xd00000);
	fputs(INDENT "reg-names = \"sgx\", \"asc\", \"asc-secondary\", \"sgx-aux\";\n", out);
	fprintf(out, INDENT "mboxes = <&agx_mbox>%s;\n", both ? ", <&agx_mbox_secondary>" : "");
	fprintf(out, INDENT "mbox-names = \"primary\"%s;\n", both ? ", \"secondary\"" : "");
	fputs(INDENT "power-domains = <&ps_gfx>;\n" INDENT "status = \"okay\";\n", out);
	print_region_lists(out, tree);
	devtree_cells(out, "neo-boot-abi", &abi, 1);
	fprintf(out, INDENT "apple,firmware-build = \"%s\";\n", id.build);
	fprintf(out, INDENT "apple,rtkit-private-vm-region = <0xfffffc00 0 %#x 0>;\n",
		tree == G17_TREE_BAD_VM_REGION ? 0x10 : 0x20);
	print_copies(out, b, tree);
	fputs("\t\t};\n", out);
}

void g17_print_tree(const struct g17_board *board, enum g17_tree tree, FILE *out)
{
	const struct identity id = identity_of(tree);
	struct g17_board b = *board;

	if (tree == G17_TREE_OVERLAP)
		b.regions[REGION_L2].size *= 2;

	devtree_begin(out, id.board, id.soc);
	for (int i = 0; i < G17_REGIONS; i++)
		devtree_region(out, regions[i].label, regions[i].node, b.regions[i], "no-map");
	if (tree != G17_TREE_NO_SOURCE)
		devtree_region(out, "gpu_source_memory", "gpu-source-memory",
			       (struct model_window){ MODEL_RAM_BASE + 0x34bc8000, 0x8000 },
			       "compatible = \"apple,neo-gpu-source-memory\"; no-map");
	devtree_begin_soc(out, id.soc, (struct model_window){ G17_PMGR, G17_PMGR_SIZE },
			  G17_PS_GFX);
	devtree_mailbox(out, "agx_mbox", id.soc, G17_MAILBOX(PRIMARY), 0);
	devtree_mailbox(out, "agx_mbox_secondary", id.soc, G17_MAILBOX(SECONDARY), RTKIT_IRQS);
	print_gpu(out, &b, tree);
	devtree_end(out);
}
