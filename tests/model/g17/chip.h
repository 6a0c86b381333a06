/* SPDX-License-Identifier: GPL-2.0-only */
/* The A18 Pro's GPU (T8140, G17P), with the firmware of mBoot-18000.161.9. */
#ifndef MODEL_G17_CHIP_H
#define MODEL_G17_CHIP_H

#include "core.h"

extern const struct chip g17_chip;

#endif /* MODEL_G17_CHIP_H */
