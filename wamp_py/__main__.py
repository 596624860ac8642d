from wamp_py.native.cli import main

raise SystemExit(main())
