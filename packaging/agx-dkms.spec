# SPDX-License-Identifier: GPL-2.0-only

# packaging/build has staged the files already, perhaps on another architecture.
%global debug_package %{nil}
%global __os_install_post %{nil}
%global _build_id_links none
%global register /usr/src/agx-@VERSION@/packaging/register

Name: agx-dkms
Version: @VERSION@
Release: @RELEASE@
Summary: @SUMMARY@
License: GPL-2.0-only
Requires: dkms >= 3.0.11
Requires(preun): dkms

%description
@DESCRIPTION@

%install
mkdir -p %{buildroot}
cp -a %{staged}/. %{buildroot}

%pre
@PREINST@

%preun
if [ "$1" = 0 ]; then
	%{register} remove
else
	%{register} replace
fi

# Not in post: in an upgrade, the old package's preun runs after that.
%posttrans
%{register} add

%files
/usr/bin/agxctl
/usr/share/bash-completion/completions/agxctl
/usr/src/agx-@VERSION@
%doc /usr/share/doc/agx-dkms
%doc /usr/share/man/man8/agxctl.8.gz
