/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef AGX_CHIPS_H
#define AGX_CHIPS_H

/*
 * The chips that probe and agxctl recognise, in order to say that they are not
 * supported: each one's name, its SoC and its GPU. The node is compatible with
 * "apple,agx-" and either of those. None of an M4 Pro or an M5 has been published, so
 * their names are guessed by analogy.
 */
#define AGX_UNSUPPORTED_CHIPS(CHIP)		\
	CHIP("M4 Pro", "t6040", "g16s")		\
	CHIP("M4 Max", "t6041", "g16c")		\
	CHIP("M5", "t8142", "g17g")

#define AGX_SUPPORTED_CHIP_NAMES	"the base M4 and the A18 Pro"

#endif
