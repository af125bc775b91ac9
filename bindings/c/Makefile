# make; make install; make uninstall. It needs cargo, and binutils on an ELF system.

PREFIX = /usr/local
LIBDIR = $(PREFIX)/lib
INCLUDEDIR = $(PREFIX)/include
CARGO ?= cargo
OBJCOPY ?= objcopy

VERSION := $(shell sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml)
# It changes only if a program that was built against an earlier release would break.
SONAME = liblatkex.so.0

# Under sudo there is often no cargo, so make itself sees whether the build is current.
SOURCES := Makefile Cargo.toml Cargo.lock ../../Cargo.toml \
	$(shell find src ../../crates/latkex ../../crates/latkex-arith -name '*.rs' -o -name Cargo.toml)

# As the shell's words. A relative folder would be wrong in latkex.pc, and `~` may be unexpanded.
absolute = $(if $(filter /%,$(firstword $(1))),$(1),$(error "$(1)" is not an absolute path))
quoted = '$(subst ','\'',$(1))'
lib = $(call quoted,$(DESTDIR)$(call absolute,$(LIBDIR)))
include = $(call quoted,$(DESTDIR)$(call absolute,$(INCLUDEDIR)))

.PHONY: all install uninstall header clean
.DELETE_ON_ERROR:

all: target/liblatkex.a target/$(SONAME)

# One object in which only our functions are global, so that it links beside other Rust libraries.
target/latkex.o: $(SOURCES) include/latkex.h
	$(CARGO) build --release --locked --target-dir "$${CARGO_TARGET_DIR:-target}"
	mkdir -p target
	sed -n '/^\/\//!s/.*\b\(latkex_[a-z_]*\)(.*/\1/p' include/latkex.h >target/symbols
	$(LD) -r --gc-sections --force-group-allocation -o $@ \
		$$(sed 's/^/--require-defined=/' target/symbols) \
		"$${CARGO_TARGET_DIR:-target}/release/liblatkex_c.a"
	$(OBJCOPY) --keep-global-symbols=target/symbols --strip-unneeded \
		--remove-section=.llvmbc --remove-section=.llvmcmd $@

target/liblatkex.a: target/latkex.o
	rm -f $@
	$(AR) rcsD $@ $<

target/$(SONAME): target/latkex.o
	$(CC) -shared -Wl,-soname,$(SONAME),--gc-sections,-z,defs,-z,relro,-z,now,-z,noexecstack \
		$(LDFLAGS) -o $@ $< -lpthread -ldl -lm

# `install` replaces a file without writing into it, so programs that are running keep the old one.
install: all
	install -d $(include) $(lib)/pkgconfig
	install -m 644 include/latkex.h $(include)
	install -m 644 target/liblatkex.a target/$(SONAME) $(lib)
	ln -sf $(SONAME) $(lib)/liblatkex.so
	printf '%s\n' libdir=$(call quoted,$(LIBDIR)) includedir=$(call quoted,$(INCLUDEDIR)) | \
		sed 's/[ "#\\'\'']/\\&/g' | { cat; echo; echo 'Version: $(VERSION)'; cat latkex.pc.in; } | \
		install -m 644 /dev/stdin $(lib)/pkgconfig/latkex.pc

uninstall:
	rm -f $(include)/latkex.h $(lib)/liblatkex.a $(lib)/liblatkex.so $(lib)/$(SONAME) \
		$(lib)/pkgconfig/latkex.pc

header:
	mkdir -p target
	$(CARGO) run --quiet --locked --example header >target/latkex.h
	cmp -s target/latkex.h include/latkex.h || cp target/latkex.h include/latkex.h

clean:
	rm -rf target
