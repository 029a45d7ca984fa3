from outclass.cli.app import main

main()
