// SPDX-License-Identifier: GPL-2.0-only
/* What mainline's power-domain driver, which is only ever built in, lacks as a module. */

#include <linux/minmax.h>
#include <linux/module.h>
#include <linux/of.h>

/* The kernel does not export this. */
int of_phandle_iterator_args(struct of_phandle_iterator *it, u32 *args, int size)
{
	int count = min_t(int, it->cur_count, size);

	be32_to_cpu_array(args, it->cur, count);
	it->cur += count;
	return count;
}

MODULE_LICENSE("Dual MIT/GPL");
