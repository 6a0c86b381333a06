/* SPDX-License-Identifier: GPL-2.0-only */
/* The M4's GPU (T8132, G16G), with the firmware of mBoot-18000.161.10. */
#ifndef MODEL_G16_CHIP_H
#define MODEL_G16_CHIP_H

#include "core.h"

extern const struct chip g16_chip;

#endif /* MODEL_G16_CHIP_H */
