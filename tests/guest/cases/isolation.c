// SPDX-License-Identifier: GPL-2.0-only
/* What docs/security.md promises one client about all others. */
#include <endian.h>
#include <glob.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../../model/model.h"
#include "tvb.h"

#define ADDRESS_END	BIT(42)
#define MAX_PAGES	(32 * SZ_1K)
#define RAM_PAGES	(16 * SZ_1G / GPU_PAGE)
#define SECRET		0x5ec2e75ec2e75ec2ull

/* More than the device has of any pool, of lanes and of TVB slots. */
#define MAX_HEIRS	64

/* Enough for a TVB to grow. */
#define GROWN_BLOCKS	20

#define M4_KERNEL	0x10c0000000
#define A18_KERNEL	0x10800000000
#define A18_LANES	0x1080000000
#define A18_LANE_STRIDE	(32 * SZ_1M)
#define A18_GROWTH	0x1048000000
#define A18_GROWTH_STRIDE (64 * SZ_1M)
/* The context of the first render lane. The others' are below it. */
#define A18_LANE_CONTEXT 63

/* What the next VM finds. */
enum legacy { NEVER_PASSED_ON, ZEROED, REWRITTEN, LEFT_AS_IT_IS, SHARED_BY_ALL };

enum {
	READ_ONLY = BIT(KINDS),
	/* The firmware maps the same pages. */
	FIRMWARE = BIT(KINDS + 1),
};

/**
 * struct region - a row of "What a client's address space must hold"
 * @name: for messages
 * @start: its address, in the first lane if each has one
 * @span: how far it reaches, gaps included
 * @stride: from one lane's to the next's
 * @flags: a bit for each kind of command that needs it, and those above
 * @legacy: what becomes of its contents
 */
struct region {
	const char *name;
	u64 start;
	u64 span;
	u64 stride;
	unsigned int flags;
	enum legacy legacy;
};

#define COMPUTES	BIT(COMPUTE)
#define RENDERS		BIT(RENDER)

static const struct region m4_regions[] = {
	{ "scene words", 0x1000080000, GPU_PAGE, 0, RENDERS, ZEROED },
	{ "first TVB blocks", 0x1000088000, 0x1b8000, 0, RENDERS, NEVER_PASSED_ON },
	{ "scene data", 0x1000240000, GPU_PAGE, 0, RENDERS, ZEROED },
	{ "TVB page list", 0x1000258000, 112 * SZ_1K, 0, RENDERS | FIRMWARE, REWRITTEN },
	{ "render pool's lists", M4_KERNEL + 0x35d8000, 0x420000, 0, RENDERS, REWRITTEN },
	{ "render pool", M4_KERNEL + 0x39f8000, 0x30c0000, 0, RENDERS, ZEROED },
	{ "scratch and TVB growth", M4_KERNEL + 0x6ab8000, SZ_1G - 0x6ab8000, 0, RENDERS | COMPUTES,
	  NEVER_PASSED_ON },
	{ "compute pool's list", 0x7002cc0000, 96 * SZ_1K, 0, COMPUTES, REWRITTEN },
	{ "compute pool", 0x7003108000, 0x2080000, 0, COMPUTES, ZEROED },
	{ "compute descriptors", 0x7100000000, 32 * SZ_1M, 0, COMPUTES | READ_ONLY | FIRMWARE,
	  ZEROED },
	{ "render descriptors", 0x7202000000, 32 * SZ_1M, 0, RENDERS | READ_ONLY | FIRMWARE,
	  ZEROED },
	{}
};

#define IN_LANE(name, offset, span, flags, legacy) \
	{ name, A18_LANES + (offset), span, A18_LANE_STRIDE, RENDERS | (flags), legacy }

static const struct region a18_regions[] = {
	IN_LANE("scene words", 0x80000, GPU_PAGE, FIRMWARE, ZEROED),
	IN_LANE("vertex status records", 0x230000, GPU_PAGE, FIRMWARE, ZEROED),
	IN_LANE("first TVB blocks and the tiler's pages", 0x238000, SZ_1M, 0, ZEROED),
	IN_LANE("TVB page list", 0x340000, 64 * SZ_1K, FIRMWARE, LEFT_AS_IT_IS),
	IN_LANE("fragment status records", 0x358000, GPU_PAGE, FIRMWARE, ZEROED),
	IN_LANE("further TVB blocks", 0x390000, 288 * SZ_1K, 0, ZEROED),
	IN_LANE("tiler's page", 0x1000000, GPU_PAGE, 0, ZEROED),
	IN_LANE("auxiliary page", 0x1004000, GPU_PAGE, 0, REWRITTEN),
	{ "TVB growth", A18_GROWTH, 50 * SZ_1M, A18_GROWTH_STRIDE, RENDERS, ZEROED },
	{ "render pool", 0x7000000000, 31 * SZ_1M, 0, RENDERS, SHARED_BY_ALL },
	{ "listed compute buffers", 0x7000238000, 21 * 0x108000, 0, COMPUTES, ZEROED },
	{ "compute pool", 0x7000000000, 46 * SZ_1M, 0, COMPUTES, LEFT_AS_IT_IS },
	{ "tile maps", 0x109a000000, 608 * SZ_1M, 0, RENDERS | COMPUTES, NEVER_PASSED_ON },
	{ "save areas", A18_KERNEL, 512 * SZ_1M, 0, RENDERS | COMPUTES, NEVER_PASSED_ON },
	{ "every lane's page", 0x2ffffff8000, GPU_PAGE, 0, RENDERS | COMPUTES, ZEROED },
	{}
};

#define MAX_REGIONS	16

struct page {
	u64 va;
	u64 pa;
	bool writable;
};

/* All that a tree of page tables maps, as the model walks it. */
struct tree {
	size_t count;
	struct page pages[MAX_PAGES];
};

static const struct region *regions(void)
{
	return chip_has(LENT_LANES) ? a18_regions : m4_regions;
}

__printf(2, 3) static void model_ask(char *reply, const char *format, ...)
{
	char command[128];
	va_list args;

	va_start(args, format);
	vsnprintf(command, sizeof(command), format, args);
	va_end(args);
	if (model_try(command, reply))
		FAIL("the model refused \"%s\": %s", command, reply);
}

/* @which is "firmware", or "last" for the context of the work that started last. */
static const struct tree *read_tree(const char *which)
{
	char reply[MODEL_REPLY_SIZE], rights[4];
	static struct tree tree;
	u64 va = 0, pa, pages;
	int length;

	tree.count = 0;
	do {
		model_ask(reply, "walk %s %llx", which, va);
		for (const char *line = reply;
		     sscanf(line, "%llx %llx %llx %3s%n", &va, &pa, &pages, rights, &length) == 4;
		     line += length) {
			bool writable = strchr(rights, 'w');

			CHECK_LE(tree.count + pages, MAX_PAGES);
			for (; pages--; va += GPU_PAGE, pa += GPU_PAGE)
				tree.pages[tree.count++] = (struct page){ va, pa, writable };
		}
	} while (*reply);
	CHECK(tree.count);
	return &tree;
}

/* How many words of a range in the last context are @word, or with @invert are not. */
static u64 count_words(struct range range, u64 word, bool invert)
{
	char reply[MODEL_REPLY_SIZE], *rest;
	u64 equal, mapped;

	model_ask(reply, "count %llx %llx %llx", range.start, range.end, word);
	equal = strtoull(reply, &rest, 16);
	mapped = strtoull(rest, NULL, 16);
	return invert ? mapped - equal : equal;
}

static u64 count_nonzero(struct range range)
{
	return count_words(range, 0, true);
}

static void fill_with_secret(struct range range)
{
	char reply[MODEL_REPLY_SIZE];

	model_ask(reply, "fill %llx %llx %llx", range.start, range.end, SECRET);
}

/* Only for the lane that ran last. */
static u64 last_lane(void)
{
	return A18_LANE_CONTEXT - model_get("last_context");
}

static struct range region_range(const struct region *region, u64 lane)
{
	u64 start = region->start + lane * region->stride;

	return (struct range){ start, start + region->span };
}

static const struct region *find_region(u64 va, unsigned int kinds, u64 lane)
{
	for (const struct region *region = regions(); region->name; region++) {
		if (region->flags & kinds && va - region_range(region, lane).start < region->span)
			return region;
	}
	return NULL;
}

/* For tables with an entry for each page of RAM. Entry 0 stands for all that is not RAM. */
static size_t frame_of(u64 pa)
{
	u64 frame = (pa - MODEL_RAM_BASE) / GPU_PAGE + 1;

	return frame < RAM_PAGES ? frame : 0;
}

#define REFUSE_STRANGER(id, arg) \
	CHECK_EQ(try_ioctl(stranger->fd, DRM_IOCTL_##id, arg), ENOENT)

/* The owner is the second client on its file, so that none of its ids is the stranger's too. */
TEST(isolation, handles_of_another_file_name_nothing)
{
	struct client *stranger = client_open(), *owner = client_on_file(client_open()->fd);
	struct drm_asahi_gem_bind_op op = { BIND_RW, owner->data.handle, 0, GPU_PAGE, VA_SHADOW };
	struct command cmd = command_create(stranger, COMPUTE);
	struct stamps stamps = stamps_create(owner, STAMP_SLOTS);
	struct drm_asahi_vm_bind bind = bind_args(owner, &op, 1);
	u32 buffer = stamps.bo.handle, sync;
	struct drm_asahi_submit args;
	struct job job = {};

	context("VM");
	REFUSE_STRANGER(ASAHI_VM_BIND, &bind);
	REFUSE_STRANGER(ASAHI_VM_DESTROY, &(struct drm_asahi_vm_destroy){ .vm_id = owner->vm });
	REFUSE_STRANGER(ASAHI_GEM_CREATE, (&(struct drm_asahi_gem_create){
		.size = GPU_PAGE, .flags = DRM_ASAHI_GEM_VM_PRIVATE, .vm_id = owner->vm }));
	REFUSE_STRANGER(ASAHI_QUEUE_CREATE, (&(struct drm_asahi_queue_create){
		.vm_id = owner->vm, .usc_exec_base = VA_SHADERS }));

	context("buffer");
	bind = bind_args(stranger, &op, 1);
	REFUSE_STRANGER(ASAHI_VM_BIND, &bind);
	REFUSE_STRANGER(ASAHI_GEM_MMAP_OFFSET,
			&(struct drm_asahi_gem_mmap_offset){ .handle = buffer });
	REFUSE_STRANGER(ASAHI_GEM_BIND_OBJECT, (&(struct drm_asahi_gem_bind_object){
		.op = DRM_ASAHI_BIND_OBJECT_OP_BIND, .handle = buffer, .range = GPU_PAGE,
		.flags = DRM_ASAHI_BIND_OBJECT_USAGE_TIMESTAMPS }));
	REFUSE_STRANGER(PRIME_HANDLE_TO_FD, &(struct drm_prime_handle){ .handle = buffer });
	CHECK(drmCloseBufferHandle(stranger->fd, buffer));

	context("queue");
	job_add_serial(&job, cmd);
	args = job_args(&job, owner->queue);
	REFUSE_STRANGER(ASAHI_SUBMIT, &args);
	REFUSE_STRANGER(ASAHI_QUEUE_DESTROY,
			&(struct drm_asahi_queue_destroy){ .queue_id = owner->queue });

	context("timestamp buffer");
	REFUSE_STRANGER(ASAHI_GEM_BIND_OBJECT, (&(struct drm_asahi_gem_bind_object){
		.op = DRM_ASAHI_BIND_OBJECT_OP_UNBIND, .object_handle = stamps.handle }));
	job_reset(&job);
	job_add_serial(&job, command_stamped(cmd, &stamps, 0));
	args = job_args(&job, stranger->queue);
	REFUSE_STRANGER(ASAHI_SUBMIT, &args);

	context("sync object");
	sync = submit(owner, owner->queue, command_create(owner, COMPUTE), 0);
	for (int i = 0; i < 4; i++) {
		job_reset(&job);
		job_add_serial(&job, cmd);
		(i % 2 ? job_wait : job_signal)(&job, sync, i / 2);
		args = job_args(&job, stranger->queue);
		REFUSE_STRANGER(ASAHI_SUBMIT, &args);
	}

	context("the owner");
	CHECK_EQ(sync_result(owner, sync), 0);
	CHECK_EQ(stamps.values[STAMP_END], 0);
	CHECK_EQ(run(owner, command_stamped(command_create(owner, COMPUTE), &stamps, 0)), 0);
	CHECK(stamps.values[STAMP_END]);
	expect_gpu_hole(VA_SHADOW);
}

/* Who has each page of RAM. Clients follow these. */
enum { NO_HOLDER, BOOT_LOADER, THE_FIRMWARE, ALL_CLIENTS, FIRST_CLIENT };

static void mark_reserved_memory(u8 *holders)
{
	glob_t found;

	CHECK_EQ(glob("/proc/device-tree/reserved-memory/*/reg", 0, NULL, &found), 0);
	for (size_t i = 0; i < found.gl_pathc; i++) {
		u64 reg[2];

		memcpy(reg, file_read(found.gl_pathv[i]), sizeof(reg));
		for (u64 at = 0; at < be64toh(reg[1]); at += GPU_PAGE)
			holders[frame_of(be64toh(reg[0]) + at)] = BOOT_LOADER;
	}
	globfree(&found);
}

/* Whether client_open() has bound this page, with these rights. */
static bool is_own_bind(const struct client *c, const struct page *page)
{
	if (page->va == VA_ZERO_PAGE || page->va - c->shaders.va < c->shaders.size)
		return !page->writable;

	return page->va == VA_SCRATCH_PAGE || page->va == VA_RENDER_WINDOW ||
	       page->va - c->streams.va < c->streams.size || page->va - c->data.va < c->data.size;
}

static void expect_only_what_is_listed(struct client *c, u8 holder, enum kind kind, u8 *holders)
{
	unsigned int kinds = chip_has(LENT_LANES) ? BIT(kind) : COMPUTES | RENDERS;
	const struct tree *tree = read_tree("last");
	u64 lane = last_lane();

	for (const struct page *page = tree->pages; page < tree->pages + tree->count; page++) {
		const struct region *region = find_region(page->va, kinds, lane);
		size_t frame = frame_of(page->pa);
		u8 wanted = holder, before = NO_HOLDER;

		if (!region && !is_own_bind(c, page))
			FAIL("%#llx is neither bound nor listed", page->va);
		if (region && page->writable == !!(region->flags & READ_ONLY))
			FAIL("%#llx of the %s has other rights", page->va, region->name);
		if (region && region->legacy == SHARED_BY_ALL)
			wanted = ALL_CLIENTS;
		if (region && region->flags & FIRMWARE)
			before = THE_FIRMWARE;

		if (!frame || (holders[frame] != wanted && holders[frame] != before))
			FAIL("%#llx leads to %#llx, which has the holder %u", page->va, page->pa,
			     holders[frame]);
		holders[frame] = wanted;
	}
}

static struct command command_that_grows(struct client *c, enum kind kind)
{
	return kind == RENDER ? render_needing(c, GROWN_BLOCKS) : command_create(c, kind);
}

/* Two of the VMs are on one file. There are too few for anything to change hands. */
TEST(isolation, vm_holds_its_binds_and_what_is_listed)
{
	struct client *clients[] = { client_open(), client_open(), NULL };
	u8 *holders = calloc(RAM_PAGES, sizeof(*holders));
	const struct tree *firmware;

	CHECK(holders);
	clients[2] = client_on_file(clients[1]->fd);
	pass_first_render();
	for (size_t i = 0; i < KINDS * ARRAY_SIZE(clients); i++) {
		struct client *c = clients[i / KINDS];

		CHECK_EQ(run(c, command_that_grows(c, i % KINDS)), 0);
		driver_settle();
	}

	firmware = read_tree("firmware");
	for (size_t i = 0; i < firmware->count; i++)
		holders[frame_of(firmware->pages[i].pa)] = THE_FIRMWARE;
	mark_reserved_memory(holders);

	for (size_t i = 0; i < KINDS * ARRAY_SIZE(clients); i++) {
		struct client *c = clients[i / KINDS];

		context("client %zu, kind %zu", i / KINDS, i % KINDS);
		CHECK_EQ(run(c, command_create(c, i % KINDS)), 0);
		expect_only_what_is_listed(c, FIRST_CLIENT + i / KINDS, i % KINDS, holders);
	}
}

/* Gives each page of the last context the number of its region, from 1. */
static u8 *mark_regions(enum kind kind)
{
	u8 *marks = calloc(RAM_PAGES, sizeof(*marks));
	const struct tree *tree = read_tree("last");
	u64 lane = last_lane();

	CHECK(marks);
	for (size_t i = 0; i < tree->count; i++) {
		const struct region *region = find_region(tree->pages[i].va, BIT(kind), lane);

		if (region)
			marks[frame_of(tree->pages[i].pa)] = region - regions() + 1;
	}
	return marks;
}

/* A bit for each region of which the last context has a marked page. */
static u32 inherited_regions(const u8 *marks)
{
	const struct tree *tree = read_tree("last");
	u32 found = 0;

	for (size_t i = 0; i < tree->count; i++)
		found |= BIT(marks[frame_of(tree->pages[i].pa)]) >> 1;
	return found;
}

static u32 writable_regions(enum kind kind, enum legacy legacy)
{
	u32 found = 0;

	for (const struct region *region = regions(); region->name; region++) {
		if (region->flags & BIT(kind) && !(region->flags & READ_ONLY) &&
		    region->legacy == legacy)
			found |= BIT(region - regions());
	}
	return found;
}

#define for_each_region(i, set) \
	for (u32 rest = (set), i; i = ffs(rest) - 1, rest; rest &= rest - 1)

/*
 * The first client loses its pool or its lane to the others while it lives, and the rest when it
 * has gone. Each heir's own job writes what the first client's did, and at most a word a page.
 */
static void check_legacy(enum kind kind)
{
	const u32 zeroed = writable_regions(kind, ZEROED);
	const u32 passed_on = zeroed | writable_regions(kind, REWRITTEN);
	const u32 kept = writable_regions(kind, NEVER_PASSED_ON);
	const struct range everything = { 0, ADDRESS_END };
	struct client *first = client_open();
	u64 written[MAX_REGIONS];
	u32 inherited = 0;
	u8 *marks;

	pass_first_render();
	CHECK_EQ(run(first, command_that_grows(first, kind)), 0);
	driver_settle();
	marks = mark_regions(kind);
	fill_with_secret((struct range){ first->data.va, first->data.va + first->data.size });
	for_each_region(i, passed_on | kept) {
		struct range range = region_range(&regions()[i], last_lane());

		written[i] = count_nonzero(range) + regions()[i].span / GPU_PAGE;
		fill_with_secret(range);
		CHECK_EQ(count_words(range, SECRET, true), 0);
	}
	CHECK(count_words(everything, SECRET, false));

	for (int heirs = 0; first || (inherited & passed_on) != passed_on; heirs++) {
		struct client *heir;
		u32 found;

		context("heir %d", heirs);
		CHECK_LT(heirs, MAX_HEIRS);
		if (first && inherited & passed_on) {
			client_close(first);
			first = NULL;
			driver_settle();
		}

		heir = client_open();
		CHECK_EQ(run(heir, command_create(heir, kind)), 0);
		CHECK_EQ(count_words(everything, SECRET, false), 0);
		found = inherited_regions(marks);
		CHECK_EQ(first ? found & kept : 0, 0);
		for_each_region(i, found & zeroed) {
			const struct region *region = &regions()[i];

			context("heir %d, %s", heirs, region->name);
			CHECK_LE(count_nonzero(region_range(region, last_lane())), written[i]);
		}
		inherited |= found;
	}
}

TEST(isolation, next_client_finds_nothing_of_a_render)
{
	check_legacy(RENDER);
}

TEST(isolation, next_client_finds_nothing_of_a_compute_job)
{
	check_legacy(COMPUTE);
}

static struct job *job_of_many(struct client *c, enum kind kind)
{
	struct command cmd = command_create(c, kind);
	static struct job job;

	job_reset(&job);
	for (int i = 0; i < 64; i++)
		job_add_serial(&job, cmd);
	return &job;
}

/* A job that waits has its slots in sight, unwritten. One of the other kind provides a context. */
TEST_IF(isolation, next_client_finds_no_descriptor, OWN_POOLS)
{
	for (const struct region *slots = regions(); slots->name; slots++) {
		enum kind kind = slots->flags & RENDERS ? RENDER : COMPUTE;
		bool inherited = false;
		struct client *c;
		u8 *marks;

		if (!(slots->flags & READ_ONLY))
			continue;

		context("%s", slots->name);
		c = client_open();
		CHECK_EQ(job_run(c, job_of_many(c, kind)), 0);
		CHECK(count_nonzero(region_range(slots, 0)));
		marks = mark_regions(kind);

		for (int heirs = 0; !inherited; heirs++) {
			struct gate gate;
			struct job *job;
			u32 done;

			CHECK_LT(heirs, MAX_HEIRS);
			client_close(c);
			driver_settle();
			c = client_open();
			gate = gate_create(c);
			job = job_of_many(c, kind);
			job_wait(job, gate.sync, 0);
			done = job_submit_fenced(c, queue_create(c, DRM_ASAHI_PRIORITY_LOW), job);

			CHECK_EQ(run(c, command_create(c, !kind)), 0);
			CHECK_EQ(count_nonzero(region_range(slots, 0)), 0);
			inherited = inherited_regions(marks) & BIT(slots - regions());
			gate_open(&gate);
			CHECK_EQ(sync_result(c, done), 0);
		}
	}
}

/* Each of these takes memory, and returns the least that it can be. @gate is unsignalled. */

static u64 take_buffer_pages(struct client *c, u32 gate __always_unused)
{
	struct bo bo = bo_create(c, 16 * SZ_1M, 0);

	bo_bind(c, &bo, va_alloc(c, bo.size), BIND_RW);
	return bo.size;
}

static u64 take_page_tables(struct client *c, u32 gate __always_unused)
{
	const u64 tables = 256, table_span = 32 * SZ_1M;

	for (u64 i = 0; i < tables; i++)
		vm_map(c, VA_SHADOW + i * table_span, GPU_PAGE, &c->data, 0, BIND_RO);
	return tables * GPU_PAGE;
}

static u64 take_mappings(struct client *c, u32 gate __always_unused)
{
	static struct drm_asahi_gem_bind_op ops[16 * SZ_1K];

	for (size_t i = 0; i < ARRAY_SIZE(ops); i++)
		ops[i] = (struct drm_asahi_gem_bind_op){
			BIND_RO, c->data.handle, 0, GPU_PAGE, VA_SHADOW + i * GPU_PAGE
		};
	vm_bind(c, ops, ARRAY_SIZE(ops));
	return ARRAY_SIZE(ops) * 128;
}

static u64 take_vms(struct client *c, u32 gate __always_unused)
{
	const u64 vms = 128;

	for (u64 i = 0; i < vms; i++)
		vm_create(c->fd, c->chip->kernel);
	return vms * 2 * GPU_PAGE;
}

static u64 take_queues(struct client *c, u32 gate __always_unused)
{
	const u64 queues = 512;

	for (u64 i = 0; i < queues; i++)
		queue_create(c, DRM_ASAHI_PRIORITY_LOW);
	return queues * SZ_1K;
}

/* Jobs that will not run have no scratch. */
static u64 take_jobs(struct client *c, u32 gate)
{
	struct command cmd = doomed(c);
	const u64 jobs = 128;
	struct job job = {};

	while (job.renders < 64)
		job_add_serial(&job, cmd);
	job_wait(&job, gate, 0);
	for (u64 i = 0; i < jobs; i++)
		job_submit(c, c->queue, &job);
	return jobs * job.renders * sizeof(cmd.render);
}

static u64 take_scratch(struct client *c, u32 gate)
{
	struct job *job = job_of_many(c, COMPUTE);

	job_wait(job, gate, 0);
	job_submit(c, c->queue, job);
	return job->computes * (chip_has(LENT_LANES) ? 48 : 160) * SZ_1K;
}

static u64 take_pools(struct client *c, u32 gate __always_unused)
{
	for (enum kind kind = 0; kind < KINDS; kind++)
		CHECK_EQ(run(c, command_create(c, kind)), 0);
	return c->chip->pools_size;
}

static const char *cgroup_file(const char *cgroup, const char *name)
{
	static char path[128];

	snprintf(path, sizeof(path), CGROUP "%s/%s", cgroup, name);
	return path;
}

/* What the process has already stays with the cgroup that it leaves. */
static void enter_new_cgroup(const char *cgroup)
{
	file_write(CGROUP "cgroup.subtree_control", "+memory");
	MUST(mkdir(cgroup_file(cgroup, ""), 0755));
	file_write(cgroup_file(cgroup, "cgroup.procs"), "%d", getpid());
}

static void leave_cgroup(const char *cgroup)
{
	file_write(CGROUP "cgroup.procs", "%d", getpid());
	MUST(rmdir(cgroup_file(cgroup, "")));
}

static u64 charged(const char *cgroup)
{
	return file_field(cgroup_file(cgroup, "memory.stat"), "kernel") +
	       file_field(cgroup_file(cgroup, "memory.stat"), "shmem");
}

TEST(isolation, memory_is_charged_to_an_unprivileged_client)
{
	static const struct {
		const char *name;
		u64 (*take)(struct client *c, u32 gate);
		enum trait needs;
	} kinds[] = {
		{ "pools", take_pools, OWN_POOLS },
		{ "buffers", take_buffer_pages, ANY_CHIP },
		{ "tables", take_page_tables, ANY_CHIP },
		{ "mappings", take_mappings, ANY_CHIP },
		{ "vms", take_vms, ANY_CHIP },
		{ "queues", take_queues, ANY_CHIP },
		{ "jobs", take_jobs, ANY_CHIP },
		{ "scratch", take_scratch, ANY_CHIP },
	};

	/* A lane's page tables are charged to the client that causes it. */
	client_close(client_warm());
	driver_settle();

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		struct client *c;
		struct gate gate;
		u64 least;

		if (!chip_has(kinds[i].needs))
			continue;

		context("%s", kinds[i].name);
		c = client_open();
		gate = gate_create(c);
		enter_new_cgroup(kinds[i].name);
		MUST(seteuid(NOBODY));
		least = kinds[i].take(c, gate.sync);
		MUST(seteuid(0));
		WAIT_UNTIL(charged(kinds[i].name) >= least);
		leave_cgroup(kinds[i].name);
		gate_open(&gate);
		client_close(c);
	}
}

/* If the buffer kept the pages that it did get, the next page fault would be fatal. */
TEST(isolation, limit_of_the_cgroup_refuses_a_bind)
{
	struct client *c = client_open();
	struct bo bo = bo_create(c, 64 * SZ_1M, 0);
	struct drm_asahi_gem_bind_op op = { BIND_RW, bo.handle, 0, bo.size, VA_SHADOW };
	struct drm_asahi_vm_bind args = bind_args(c, &op, 1);

	enter_new_cgroup("limited");
	file_write(cgroup_file("limited", "memory.max"), "%llu", bo.size / 4);
	MUST(seteuid(NOBODY));
	CHECK_EQ(try_ioctl(c->fd, DRM_IOCTL_ASAHI_VM_BIND, &args), ENOMEM);
	MUST(seteuid(0));
	WAIT_UNTIL(charged("limited") < SZ_1M);
	leave_cgroup("limited");
}

static void make_refused_submits(struct client *c, struct command cmd)
{
	struct drm_asahi_submit good, bad[5];
	struct job job = {};

	job_add_serial(&job, cmd);
	good = job_args(&job, c->queue);
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		bad[i] = good;
	bad[0].flags = 1;
	bad[1].queue_id = UNKNOWN_ID;
	bad[2].cmdbuf = BAD_POINTER;
	bad[3].cmdbuf_size--;
	bad[4].in_sync_count = 1;
	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		CHECK(try_ioctl(c->fd, DRM_IOCTL_ASAHI_SUBMIT, &bad[i]));
}

/* The limit is the device's, so a new file for each mistake gains nothing. */
TEST(isolation, storm_of_bad_submits_does_not_flood_the_log)
{
	/* Each burst is followed by a line that counts what was left out. */
	const u64 rounds = 64, lines_per_interval = 10 + 1, interval_ns = 5000000000;
	const u64 start = now_ns();
	int log = log_open();

	for (u64 i = 0; i < rounds; i++) {
		struct client *c = client_open();
		struct command unmapped = as_compute(compute_at(VA_SHADOW, 1));

		MUST(seteuid(NOBODY));
		make_refused_submits(c, command_create(c, i % KINDS));
		CHECK_EQ(run(c, doomed(c)), EINVAL);
		CHECK_EQ(run(c, unmapped), EINVAL);
		MUST(seteuid(0));
		client_close(c);
	}
	CHECK_LE(count_matches(log_read(log, LOG_DEBUG), "\n"),
		 lines_per_interval * ((now_ns() - start) / interval_ns + 2));
}
