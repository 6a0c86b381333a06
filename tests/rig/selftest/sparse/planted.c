// SPDX-License-Identifier: GPL-2.0-only
/* A mistake that the compiler accepts. Lint fails unless sparse reports it. */

#include <linux/types.h>

u32 planted(__le32 value);

u32 planted(__le32 value)
{
	return value;
}
