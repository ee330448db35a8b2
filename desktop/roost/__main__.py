from roost.app import main

main()
