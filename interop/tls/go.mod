module latkex/interop/tls

go 1.25
