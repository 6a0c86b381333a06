// SPDX-License-Identifier: GPL-2.0-only
#include <endian.h>
#include <errno.h>

#include "inspect.h"
#include "uat.h"

#define MAX_RUNS	256
#define WORD_SIZE	sizeof(u64)

/* Pages of one class that are contiguous in both kinds of address. */
struct run {
	u64 va;
	u64 pa;
	u64 size;
	enum mem_class class;
};

struct listing {
	FILE *reply;
	struct run run;
	unsigned int lines;
};

struct sweep {
	struct model *m;
	u64 word;
	u64 equal;
	u64 mapped;
};

static void print_rights(FILE *reply, enum mem_class class)
{
	if (!(class & (GPU_WO | MEM_ODD)))
		fputc('r', reply);
	if (class & (GPU_WRITABLE | FW_RW | FW_MMIO))
		fputc('w', reply);
}

int inspect_peek(struct model *m, unsigned int context, const char *arguments, FILE *reply)
{
	struct mapping found;
	char extra;
	u64 va;

	if (sscanf(arguments, "%lx %c", &va, &extra) != 1 || va % WORD_SIZE) {
		fprintf(reply, "%s: not a hexadecimal multiple of 8", arguments);
		return -EINVAL;
	}
	if (!mem_translate(m, context, va, &found))
		return -ENOENT;
	fprintf(reply, "%lx ", phys_load(m, found.pa, WORD_SIZE));
	print_rights(reply, found.class);
	return 0;
}

static void end_run(struct listing *list)
{
	struct run *run = &list->run;

	if (!run->size)
		return;
	fprintf(list->reply, "%lx %lx %lx ", run->va, run->pa, run->size >> GPU_PAGE_SHIFT);
	print_rights(list->reply, run->class);
	fputc('\n', list->reply);
	run->size = 0;
	list->lines++;
}

static bool list_page(void *opaque, u64 va, const struct mapping *page)
{
	struct listing *list = opaque;
	struct run *run = &list->run;

	if (va != run->va + run->size || page->pa != run->pa + run->size ||
	    page->class != run->class) {
		end_run(list);
		*run = (struct run){ va, page->pa, .class = page->class };
	}
	if (list->lines == MAX_RUNS)
		return false;
	run->size += GPU_PAGE_SIZE;
	return true;
}

int inspect_walk(struct model *m, unsigned int context, const char *arguments, FILE *reply)
{
	struct listing list = { reply };
	char extra;
	u64 start;

	if (sscanf(arguments, "firmware %lx %c", &start, &extra) == 1) {
		context = SPACE_FW;
	} else if (sscanf(arguments, "last %lx %c", &start, &extra) != 1) {
		fprintf(reply, "%s: not last or firmware, and a hexadecimal address", arguments);
		return -EINVAL;
	}
	uat_visit(m, context, start, UINT64_MAX, list_page, &list);
	end_run(&list);
	return 0;
}

static int sweep_range(struct sweep *sweep, unsigned int context, const char *arguments,
		       uat_visitor *visit, FILE *reply)
{
	u64 start, end;
	char extra;

	if (sscanf(arguments, "%lx %lx %lx %c", &start, &end, &sweep->word, &extra) != 3 ||
	    start >= end || (start | end) % GPU_PAGE_SIZE) {
		fprintf(reply, "%s: not START END WORD in hexadecimal, with whole pages",
			arguments);
		return -EINVAL;
	}
	uat_visit(sweep->m, context, start, end - 1, visit, sweep);
	return 0;
}

static bool fill_page(void *opaque, u64 va, const struct mapping *page)
{
	struct sweep *sweep = opaque;
	u8 bytes[GPU_PAGE_SIZE];

	if (!(page->class & GPU_WRITABLE))
		return true;
	for (size_t at = 0; at < sizeof(bytes); at += WORD_SIZE)
		put_le(bytes + at, WORD_SIZE, sweep->word);
	phys_write(sweep->m, page->pa, bytes, sizeof(bytes));
	return true;
}

int inspect_fill(struct model *m, unsigned int context, const char *arguments, FILE *reply)
{
	return sweep_range(&(struct sweep){ m }, context, arguments, fill_page, reply);
}

static bool count_in_page(void *opaque, u64 va, const struct mapping *page)
{
	struct sweep *sweep = opaque;
	const u64 *words = phys_page(sweep->m, page->pa);
	u64 wanted = htole64(sweep->word);

	for (size_t i = 0; words && i < GPU_PAGE_SIZE / WORD_SIZE; i++)
		sweep->equal += words[i] == wanted;
	sweep->mapped += GPU_PAGE_SIZE / WORD_SIZE;
	return true;
}

int inspect_count(struct model *m, unsigned int context, const char *arguments, FILE *reply)
{
	struct sweep sweep = { m };
	int err = sweep_range(&sweep, context, arguments, count_in_page, reply);

	if (!err)
		fprintf(reply, "%lx %lx", sweep.equal, sweep.mapped);
	return err;
}
