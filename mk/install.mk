# Installing, and packing for others to install.

PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib
VERSION := $(shell sed -n 's/.*RG_VERSION "\(.*\)"/\1/p' lib/base/version.h)
RELEASE := regolith-$(VERSION)

PUBLIC_HEADERS := $(patsubst lib/%,%,$(filter-out \
    %_private.h $(addsuffix /%,$(LEFT_OUT_LAYERS:%=lib/%)),$(sort $(wildcard lib/*/*.h))))
MAN_PAGES := $(filter-out $(LEFT_OUT_TOOLS:%=man/%.1),$(sort $(wildcard man/*.[1-7])))
SHARED_FILES := $(CATALOG) $(sort $(wildcard pipelines/* examples/*.*))

$(BUILD)/include/regolith/%.h: lib/%.h scripts/publish-header
	@mkdir -p $(@D); scripts/publish-header $< >$@

# The libraries are static, so Libs names what they need.
PC_regolith := 'How a rover drives on lunar soil' '-lregolith $(strip $(PACKAGE_LIBS)) -fopenmp -lm'
PC_regolith-wheel := 'A rigid wheel on soil, after Wong and Reece' '-lregolith-wheel -lm'
$(BUILD)/%.pc: FORCE
	@mkdir -p $(@D); set -- $(PC_$*); prefix='$(PREFIX)' libdir='$(LIBDIR)'; \
	libdir=$${libdir/#"$$prefix"/'$${prefix}'}; \
	rm -f $@; printf '%s\n' "prefix=$${prefix// /\\ }" "libdir=$${libdir// /\\ }" \
	    'includedir=$${prefix}/include' '' 'Name: $*' "Description: $$1" 'Version: $(VERSION)' \
	    'Cflags: -I$${includedir}' "Libs: -L\$${libdir} $$2" >$@

# What is installed where: SOURCE:TARGET, with targets within PREFIX, and within LIBDIR.
COMPLETIONS := share/bash-completion/completions
IN_PREFIX := $(join $(TOOLS:=:),$(TOOL_NAMES:%=bin/%)) \
    $(foreach page,$(MAN_PAGES),$(page):share/man/man$(subst .,,$(suffix $(page)))/$(notdir $(page))) \
    $(foreach file,$(PUBLIC_HEADERS:%=include/regolith/%),$(BUILD)/$(file):$(file)) \
    $(foreach file,$(SHARED_FILES),$(file):share/regolith/$(file)) \
    $(foreach file,$(wildcard data/*.md),$(file):share/regolith/$(file)) \
    $(foreach file,$(wildcard README.md LICENSE),$(file):share/doc/regolith/$(file)) \
    completion/regolith.bash:$(COMPLETIONS)/regolith
IN_LIBDIR := $(foreach name,regolith regolith-wheel,\
    $(BUILD)/lib$(name).a:lib$(name).a $(BUILD)/$(name).pc:pkgconfig/$(name).pc)

sources_of = $(foreach pair,$1,$(firstword $(subst :, ,$(pair))))
targets_of = $(foreach pair,$1,$(lastword $(subst :, ,$(pair))))
install_into = for pair in $2; do \
    source=$${pair%%:*}; [[ -x $$source ]] && mode=755 || mode=644; \
    install -D -m $$mode $$source '$(DESTDIR)$1/'$${pair\#*:}; done

.PHONY: install uninstall dist deb
install: all $(call sources_of,$(IN_PREFIX) $(IN_LIBDIR)) ## install into PREFIX (/usr/local)
	@$(call install_into,$(PREFIX),$(IN_PREFIX))
	@$(call install_into,$(LIBDIR),$(IN_LIBDIR))
	@for tool in $(TOOL_NAMES); do ln -sf regolith '$(DESTDIR)$(PREFIX)/$(COMPLETIONS)/'$$tool; done
	@echo 'Installed in $(DESTDIR)$(PREFIX)'

# Folders that other packages may share stay, as do ours if the user has put files in them.
uninstall: ## remove what install put there
	@rm -f $(addprefix '$(DESTDIR)$(LIBDIR)'/,$(call targets_of,$(IN_LIBDIR))) \
	    $(addprefix '$(DESTDIR)$(PREFIX)'/,\
	    $(call targets_of,$(IN_PREFIX)) $(TOOL_NAMES:%=$(COMPLETIONS)/%))
	@for folder in '$(DESTDIR)$(PREFIX)'/{include,share,share/doc}/regolith; do \
	    [[ ! -d $$folder ]] || find "$$folder" -type d -empty -delete; done

dist: ## pack the sources into build/regolith-VERSION.tar.gz
	@mkdir -p $(BUILD); scripts/pack-sources $(RELEASE) $(BUILD)/$(RELEASE).tar.gz

deb: all ## pack a Debian package into build/
	+@rm -rf $(BUILD)/deb; $(MAKE) install DESTDIR=$(BUILD)/deb/debian/regolith PREFIX=/usr \
	    LIBDIR=/usr/lib >/dev/null
	@scripts/pack-deb $(BUILD)/deb $(VERSION) $(BUILD)
