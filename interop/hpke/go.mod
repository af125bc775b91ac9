module latkex/interop/hpke

go 1.26
