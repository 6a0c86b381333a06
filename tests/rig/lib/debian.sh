# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
#
# Fetches Debian packages with the host's apt, into a private state. Packages are unpacked and
# never installed, so this needs no privilege and changes nothing on the host.

# shellcheck source=tests/rig/lib/common.sh
. "${BASH_SOURCE[0]%/*}/common.sh"

KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg
APT_STATE=$PWD/.apt

debian_mirror() {
	local mirror=${AGX_MIRROR:-}

	# shellcheck disable=SC2016 # $(REPO_URI) is apt's syntax
	[[ $mirror ]] || mirror=$(env -u APT_CONFIG apt-get indextargets --format '$(REPO_URI)' \
		'Label: Debian' | grep -m1 -E '^(https?|mirror\+file):' || true)
	echo "${mirror:-http://deb.debian.org/debian}"
}

# apt_open ARCH[,ARCH] SOURCE...: a SOURCE is a suite, or src:SUITE for its source packages.
apt_open() {
	local arches=$1 mirror source type

	[[ -r $KEYRING ]] || die "the rig needs a Debian host: $KEYRING is missing"
	mirror=$(debian_mirror)
	mkdir -p "$APT_STATE"/{etc/{apt.conf.d,preferences.d},lists/partial,archives/partial}
	trap 'rm -rf "$APT_STATE"' EXIT
	: >"$APT_STATE/status"
	for source in "${@:2}"; do
		[[ $source == src:* ]] && type=deb-src || type=deb
		echo "$type [signed-by=$KEYRING] $mirror ${source#src:} main"
	done >"$APT_STATE/etc/sources.list"

	# Keep the host's way of reaching the mirror, and nothing else of its configuration.
	apt-config dump | grep -E '^Acquire::(https?::|Check-|Force)' >"$APT_STATE/conf" || true
	cat >>"$APT_STATE/conf" <<-CONF
		Dir::Etc "$APT_STATE/etc";
		Dir::State "$APT_STATE";
		Dir::State::status "$APT_STATE/status";
		Dir::Cache "$APT_STATE";
		APT::Architecture "${arches%%,*}";
		APT::Architectures "$arches";
		APT::Install-Recommends "false";
		APT::Sandbox::User "$(id -un)";
		Acquire::Languages "none";
		Acquire::Retries "3";
	CONF
	export APT_CONFIG=$APT_STATE/conf
	apt-get update --error-on=any
}

# newest_release SERIES: the newest 16K kernel of a series, such as 7.3.8+deb13.
newest_release() {
	apt-cache pkgnames "linux-headers-$1." | sed -n 's/^linux-headers-\(.*\)-arm64-16k$/\1/p' |
		sort -V | tail -n 1 | grep . || die "Debian's backports have no Linux $1"
}

unpack_archives() {
	local dir

	for dir in bin sbin lib; do
		mkdir -p "usr/$dir"
		ln -sfn "usr/$dir" "$dir"
	done
	# shellcheck disable=SC2016 # the inner shell expands it
	find "$APT_STATE/archives" -name '*.deb' -print0 | xargs -0 -n 1 -P "$(nproc)" bash -c '
		set -o pipefail
		dpkg-deb --fsys-tarfile "$0" | tar -x --keep-directory-symlink --no-same-owner \
			--skip-old-files --exclude=./usr/share/{doc,info,locale,man}'
	rm "$APT_STATE"/archives/*.deb
}

# unpack PACKAGE...: unpacks just these packages into the current folder.
unpack() {
	(cd "$APT_STATE/archives" && apt-get download "$@")
	unpack_archives
}

# unpack_with_dependencies [APT OPTION]... PACKAGE...
unpack_with_dependencies() {
	apt-get install --download-only --yes "$@"
	unpack_archives
}
