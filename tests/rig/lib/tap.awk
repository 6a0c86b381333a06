# SPDX-License-Identifier: GPL-2.0-only
#
# Reads the TAP output of one test program, whose exit status is in the variable "status".
# Prints "PASSED FAILED SKIPPED", then the reason if the program failed as a whole.

/^1\.\.[0-9]+/ { planned += substr($1, 4); has_plan = 1 }
/^not ok( |$)/ { failed++ }
/^ok( |$)/ { if (toupper($0) ~ /# SKIP/) skipped++; else passed++ }

END {
	ran = passed + failed + skipped
	if (status && !failed)
		reason = "ended with status " status
	else if (!ran)
		reason = "reported no result"
	else if (has_plan && planned != ran)
		reason = "ran " ran " of " planned " tests"
	print passed + 0, failed + (reason != ""), skipped + 0, reason
}
