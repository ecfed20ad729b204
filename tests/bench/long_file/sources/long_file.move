/// A file of 2,000 lines, each of which costs gas, for the language server's benchmark.
module example::long_file {
    struct Ledger has key { total: u64 }

    fun init_module(publisher: &signer) {
        move_to(publisher, Ledger { total: 0 });
    }

    public entry fun step_0(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1;
        amount = amount / 3 + 2;
        amount = amount / 4 + 3;
        amount = amount / 5 + 4;
        amount = amount / 6 + 5;
        amount = amount / 7 + 6;
        amount = amount / 8 + 7;
        amount = amount / 9 + 8;
        amount = amount / 10 + 9;
        amount = amount / 11 + 10;
        amount = amount / 12 + 11;
        amount = amount / 13 + 12;
        amount = amount / 14 + 13;
        amount = amount / 15 + 14;
        amount = amount / 16 + 15;
        ledger.total = amount;
    }

    public entry fun step_1(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 17;
        amount = amount / 3 + 18;
        amount = amount / 4 + 19;
        amount = amount / 5 + 20;
        amount = amount / 6 + 21;
        amount = amount / 7 + 22;
        amount = amount / 8 + 23;
        amount = amount / 9 + 24;
        amount = amount / 10 + 25;
        amount = amount / 11 + 26;
        amount = amount / 12 + 27;
        amount = amount / 13 + 28;
        amount = amount / 14 + 29;
        amount = amount / 15 + 30;
        amount = amount / 16 + 31;
        ledger.total = amount;
    }

    public entry fun step_2(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 33;
        amount = amount / 3 + 34;
        amount = amount / 4 + 35;
        amount = amount / 5 + 36;
        amount = amount / 6 + 37;
        amount = amount / 7 + 38;
        amount = amount / 8 + 39;
        amount = amount / 9 + 40;
        amount = amount / 10 + 41;
        amount = amount / 11 + 42;
        amount = amount / 12 + 43;
        amount = amount / 13 + 44;
        amount = amount / 14 + 45;
        amount = amount / 15 + 46;
        amount = amount / 16 + 47;
        ledger.total = amount;
    }

    public entry fun step_3(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 49;
        amount = amount / 3 + 50;
        amount = amount / 4 + 51;
        amount = amount / 5 + 52;
        amount = amount / 6 + 53;
        amount = amount / 7 + 54;
        amount = amount / 8 + 55;
        amount = amount / 9 + 56;
        amount = amount / 10 + 57;
        amount = amount / 11 + 58;
        amount = amount / 12 + 59;
        amount = amount / 13 + 60;
        amount = amount / 14 + 61;
        amount = amount / 15 + 62;
        amount = amount / 16 + 63;
        ledger.total = amount;
    }

    public entry fun step_4(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 65;
        amount = amount / 3 + 66;
        amount = amount / 4 + 67;
        amount = amount / 5 + 68;
        amount = amount / 6 + 69;
        amount = amount / 7 + 70;
        amount = amount / 8 + 71;
        amount = amount / 9 + 72;
        amount = amount / 10 + 73;
        amount = amount / 11 + 74;
        amount = amount / 12 + 75;
        amount = amount / 13 + 76;
        amount = amount / 14 + 77;
        amount = amount / 15 + 78;
        amount = amount / 16 + 79;
        ledger.total = amount;
    }

    public entry fun step_5(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 81;
        amount = amount / 3 + 82;
        amount = amount / 4 + 83;
        amount = amount / 5 + 84;
        amount = amount / 6 + 85;
        amount = amount / 7 + 86;
        amount = amount / 8 + 87;
        amount = amount / 9 + 88;
        amount = amount / 10 + 89;
        amount = amount / 11 + 90;
        amount = amount / 12 + 91;
        amount = amount / 13 + 92;
        amount = amount / 14 + 93;
        amount = amount / 15 + 94;
        amount = amount / 16 + 95;
        ledger.total = amount;
    }

    public entry fun step_6(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 97;
        amount = amount / 3 + 98;
        amount = amount / 4 + 99;
        amount = amount / 5 + 100;
        amount = amount / 6 + 101;
        amount = amount / 7 + 102;
        amount = amount / 8 + 103;
        amount = amount / 9 + 104;
        amount = amount / 10 + 105;
        amount = amount / 11 + 106;
        amount = amount / 12 + 107;
        amount = amount / 13 + 108;
        amount = amount / 14 + 109;
        amount = amount / 15 + 110;
        amount = amount / 16 + 111;
        ledger.total = amount;
    }

    public entry fun step_7(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 113;
        amount = amount / 3 + 114;
        amount = amount / 4 + 115;
        amount = amount / 5 + 116;
        amount = amount / 6 + 117;
        amount = amount / 7 + 118;
        amount = amount / 8 + 119;
        amount = amount / 9 + 120;
        amount = amount / 10 + 121;
        amount = amount / 11 + 122;
        amount = amount / 12 + 123;
        amount = amount / 13 + 124;
        amount = amount / 14 + 125;
        amount = amount / 15 + 126;
        amount = amount / 16 + 127;
        ledger.total = amount;
    }

    public entry fun step_8(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 129;
        amount = amount / 3 + 130;
        amount = amount / 4 + 131;
        amount = amount / 5 + 132;
        amount = amount / 6 + 133;
        amount = amount / 7 + 134;
        amount = amount / 8 + 135;
        amount = amount / 9 + 136;
        amount = amount / 10 + 137;
        amount = amount / 11 + 138;
        amount = amount / 12 + 139;
        amount = amount / 13 + 140;
        amount = amount / 14 + 141;
        amount = amount / 15 + 142;
        amount = amount / 16 + 143;
        ledger.total = amount;
    }

    public entry fun step_9(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 145;
        amount = amount / 3 + 146;
        amount = amount / 4 + 147;
        amount = amount / 5 + 148;
        amount = amount / 6 + 149;
        amount = amount / 7 + 150;
        amount = amount / 8 + 151;
        amount = amount / 9 + 152;
        amount = amount / 10 + 153;
        amount = amount / 11 + 154;
        amount = amount / 12 + 155;
        amount = amount / 13 + 156;
        amount = amount / 14 + 157;
        amount = amount / 15 + 158;
        amount = amount / 16 + 159;
        ledger.total = amount;
    }

    public entry fun step_10(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 161;
        amount = amount / 3 + 162;
        amount = amount / 4 + 163;
        amount = amount / 5 + 164;
        amount = amount / 6 + 165;
        amount = amount / 7 + 166;
        amount = amount / 8 + 167;
        amount = amount / 9 + 168;
        amount = amount / 10 + 169;
        amount = amount / 11 + 170;
        amount = amount / 12 + 171;
        amount = amount / 13 + 172;
        amount = amount / 14 + 173;
        amount = amount / 15 + 174;
        amount = amount / 16 + 175;
        ledger.total = amount;
    }

    public entry fun step_11(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 177;
        amount = amount / 3 + 178;
        amount = amount / 4 + 179;
        amount = amount / 5 + 180;
        amount = amount / 6 + 181;
        amount = amount / 7 + 182;
        amount = amount / 8 + 183;
        amount = amount / 9 + 184;
        amount = amount / 10 + 185;
        amount = amount / 11 + 186;
        amount = amount / 12 + 187;
        amount = amount / 13 + 188;
        amount = amount / 14 + 189;
        amount = amount / 15 + 190;
        amount = amount / 16 + 191;
        ledger.total = amount;
    }

    public entry fun step_12(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 193;
        amount = amount / 3 + 194;
        amount = amount / 4 + 195;
        amount = amount / 5 + 196;
        amount = amount / 6 + 197;
        amount = amount / 7 + 198;
        amount = amount / 8 + 199;
        amount = amount / 9 + 200;
        amount = amount / 10 + 201;
        amount = amount / 11 + 202;
        amount = amount / 12 + 203;
        amount = amount / 13 + 204;
        amount = amount / 14 + 205;
        amount = amount / 15 + 206;
        amount = amount / 16 + 207;
        ledger.total = amount;
    }

    public entry fun step_13(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 209;
        amount = amount / 3 + 210;
        amount = amount / 4 + 211;
        amount = amount / 5 + 212;
        amount = amount / 6 + 213;
        amount = amount / 7 + 214;
        amount = amount / 8 + 215;
        amount = amount / 9 + 216;
        amount = amount / 10 + 217;
        amount = amount / 11 + 218;
        amount = amount / 12 + 219;
        amount = amount / 13 + 220;
        amount = amount / 14 + 221;
        amount = amount / 15 + 222;
        amount = amount / 16 + 223;
        ledger.total = amount;
    }

    public entry fun step_14(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 225;
        amount = amount / 3 + 226;
        amount = amount / 4 + 227;
        amount = amount / 5 + 228;
        amount = amount / 6 + 229;
        amount = amount / 7 + 230;
        amount = amount / 8 + 231;
        amount = amount / 9 + 232;
        amount = amount / 10 + 233;
        amount = amount / 11 + 234;
        amount = amount / 12 + 235;
        amount = amount / 13 + 236;
        amount = amount / 14 + 237;
        amount = amount / 15 + 238;
        amount = amount / 16 + 239;
        ledger.total = amount;
    }

    public entry fun step_15(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 241;
        amount = amount / 3 + 242;
        amount = amount / 4 + 243;
        amount = amount / 5 + 244;
        amount = amount / 6 + 245;
        amount = amount / 7 + 246;
        amount = amount / 8 + 247;
        amount = amount / 9 + 248;
        amount = amount / 10 + 249;
        amount = amount / 11 + 250;
        amount = amount / 12 + 251;
        amount = amount / 13 + 252;
        amount = amount / 14 + 253;
        amount = amount / 15 + 254;
        amount = amount / 16 + 255;
        ledger.total = amount;
    }

    public entry fun step_16(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 257;
        amount = amount / 3 + 258;
        amount = amount / 4 + 259;
        amount = amount / 5 + 260;
        amount = amount / 6 + 261;
        amount = amount / 7 + 262;
        amount = amount / 8 + 263;
        amount = amount / 9 + 264;
        amount = amount / 10 + 265;
        amount = amount / 11 + 266;
        amount = amount / 12 + 267;
        amount = amount / 13 + 268;
        amount = amount / 14 + 269;
        amount = amount / 15 + 270;
        amount = amount / 16 + 271;
        ledger.total = amount;
    }

    public entry fun step_17(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 273;
        amount = amount / 3 + 274;
        amount = amount / 4 + 275;
        amount = amount / 5 + 276;
        amount = amount / 6 + 277;
        amount = amount / 7 + 278;
        amount = amount / 8 + 279;
        amount = amount / 9 + 280;
        amount = amount / 10 + 281;
        amount = amount / 11 + 282;
        amount = amount / 12 + 283;
        amount = amount / 13 + 284;
        amount = amount / 14 + 285;
        amount = amount / 15 + 286;
        amount = amount / 16 + 287;
        ledger.total = amount;
    }

    public entry fun step_18(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 289;
        amount = amount / 3 + 290;
        amount = amount / 4 + 291;
        amount = amount / 5 + 292;
        amount = amount / 6 + 293;
        amount = amount / 7 + 294;
        amount = amount / 8 + 295;
        amount = amount / 9 + 296;
        amount = amount / 10 + 297;
        amount = amount / 11 + 298;
        amount = amount / 12 + 299;
        amount = amount / 13 + 300;
        amount = amount / 14 + 301;
        amount = amount / 15 + 302;
        amount = amount / 16 + 303;
        ledger.total = amount;
    }

    public entry fun step_19(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 305;
        amount = amount / 3 + 306;
        amount = amount / 4 + 307;
        amount = amount / 5 + 308;
        amount = amount / 6 + 309;
        amount = amount / 7 + 310;
        amount = amount / 8 + 311;
        amount = amount / 9 + 312;
        amount = amount / 10 + 313;
        amount = amount / 11 + 314;
        amount = amount / 12 + 315;
        amount = amount / 13 + 316;
        amount = amount / 14 + 317;
        amount = amount / 15 + 318;
        amount = amount / 16 + 319;
        ledger.total = amount;
    }

    public entry fun step_20(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 321;
        amount = amount / 3 + 322;
        amount = amount / 4 + 323;
        amount = amount / 5 + 324;
        amount = amount / 6 + 325;
        amount = amount / 7 + 326;
        amount = amount / 8 + 327;
        amount = amount / 9 + 328;
        amount = amount / 10 + 329;
        amount = amount / 11 + 330;
        amount = amount / 12 + 331;
        amount = amount / 13 + 332;
        amount = amount / 14 + 333;
        amount = amount / 15 + 334;
        amount = amount / 16 + 335;
        ledger.total = amount;
    }

    public entry fun step_21(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 337;
        amount = amount / 3 + 338;
        amount = amount / 4 + 339;
        amount = amount / 5 + 340;
        amount = amount / 6 + 341;
        amount = amount / 7 + 342;
        amount = amount / 8 + 343;
        amount = amount / 9 + 344;
        amount = amount / 10 + 345;
        amount = amount / 11 + 346;
        amount = amount / 12 + 347;
        amount = amount / 13 + 348;
        amount = amount / 14 + 349;
        amount = amount / 15 + 350;
        amount = amount / 16 + 351;
        ledger.total = amount;
    }

    public entry fun step_22(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 353;
        amount = amount / 3 + 354;
        amount = amount / 4 + 355;
        amount = amount / 5 + 356;
        amount = amount / 6 + 357;
        amount = amount / 7 + 358;
        amount = amount / 8 + 359;
        amount = amount / 9 + 360;
        amount = amount / 10 + 361;
        amount = amount / 11 + 362;
        amount = amount / 12 + 363;
        amount = amount / 13 + 364;
        amount = amount / 14 + 365;
        amount = amount / 15 + 366;
        amount = amount / 16 + 367;
        ledger.total = amount;
    }

    public entry fun step_23(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 369;
        amount = amount / 3 + 370;
        amount = amount / 4 + 371;
        amount = amount / 5 + 372;
        amount = amount / 6 + 373;
        amount = amount / 7 + 374;
        amount = amount / 8 + 375;
        amount = amount / 9 + 376;
        amount = amount / 10 + 377;
        amount = amount / 11 + 378;
        amount = amount / 12 + 379;
        amount = amount / 13 + 380;
        amount = amount / 14 + 381;
        amount = amount / 15 + 382;
        amount = amount / 16 + 383;
        ledger.total = amount;
    }

    public entry fun step_24(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 385;
        amount = amount / 3 + 386;
        amount = amount / 4 + 387;
        amount = amount / 5 + 388;
        amount = amount / 6 + 389;
        amount = amount / 7 + 390;
        amount = amount / 8 + 391;
        amount = amount / 9 + 392;
        amount = amount / 10 + 393;
        amount = amount / 11 + 394;
        amount = amount / 12 + 395;
        amount = amount / 13 + 396;
        amount = amount / 14 + 397;
        amount = amount / 15 + 398;
        amount = amount / 16 + 399;
        ledger.total = amount;
    }

    public entry fun step_25(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 401;
        amount = amount / 3 + 402;
        amount = amount / 4 + 403;
        amount = amount / 5 + 404;
        amount = amount / 6 + 405;
        amount = amount / 7 + 406;
        amount = amount / 8 + 407;
        amount = amount / 9 + 408;
        amount = amount / 10 + 409;
        amount = amount / 11 + 410;
        amount = amount / 12 + 411;
        amount = amount / 13 + 412;
        amount = amount / 14 + 413;
        amount = amount / 15 + 414;
        amount = amount / 16 + 415;
        ledger.total = amount;
    }

    public entry fun step_26(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 417;
        amount = amount / 3 + 418;
        amount = amount / 4 + 419;
        amount = amount / 5 + 420;
        amount = amount / 6 + 421;
        amount = amount / 7 + 422;
        amount = amount / 8 + 423;
        amount = amount / 9 + 424;
        amount = amount / 10 + 425;
        amount = amount / 11 + 426;
        amount = amount / 12 + 427;
        amount = amount / 13 + 428;
        amount = amount / 14 + 429;
        amount = amount / 15 + 430;
        amount = amount / 16 + 431;
        ledger.total = amount;
    }

    public entry fun step_27(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 433;
        amount = amount / 3 + 434;
        amount = amount / 4 + 435;
        amount = amount / 5 + 436;
        amount = amount / 6 + 437;
        amount = amount / 7 + 438;
        amount = amount / 8 + 439;
        amount = amount / 9 + 440;
        amount = amount / 10 + 441;
        amount = amount / 11 + 442;
        amount = amount / 12 + 443;
        amount = amount / 13 + 444;
        amount = amount / 14 + 445;
        amount = amount / 15 + 446;
        amount = amount / 16 + 447;
        ledger.total = amount;
    }

    public entry fun step_28(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 449;
        amount = amount / 3 + 450;
        amount = amount / 4 + 451;
        amount = amount / 5 + 452;
        amount = amount / 6 + 453;
        amount = amount / 7 + 454;
        amount = amount / 8 + 455;
        amount = amount / 9 + 456;
        amount = amount / 10 + 457;
        amount = amount / 11 + 458;
        amount = amount / 12 + 459;
        amount = amount / 13 + 460;
        amount = amount / 14 + 461;
        amount = amount / 15 + 462;
        amount = amount / 16 + 463;
        ledger.total = amount;
    }

    public entry fun step_29(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 465;
        amount = amount / 3 + 466;
        amount = amount / 4 + 467;
        amount = amount / 5 + 468;
        amount = amount / 6 + 469;
        amount = amount / 7 + 470;
        amount = amount / 8 + 471;
        amount = amount / 9 + 472;
        amount = amount / 10 + 473;
        amount = amount / 11 + 474;
        amount = amount / 12 + 475;
        amount = amount / 13 + 476;
        amount = amount / 14 + 477;
        amount = amount / 15 + 478;
        amount = amount / 16 + 479;
        ledger.total = amount;
    }

    public entry fun step_30(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 481;
        amount = amount / 3 + 482;
        amount = amount / 4 + 483;
        amount = amount / 5 + 484;
        amount = amount / 6 + 485;
        amount = amount / 7 + 486;
        amount = amount / 8 + 487;
        amount = amount / 9 + 488;
        amount = amount / 10 + 489;
        amount = amount / 11 + 490;
        amount = amount / 12 + 491;
        amount = amount / 13 + 492;
        amount = amount / 14 + 493;
        amount = amount / 15 + 494;
        amount = amount / 16 + 495;
        ledger.total = amount;
    }

    public entry fun step_31(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 497;
        amount = amount / 3 + 498;
        amount = amount / 4 + 499;
        amount = amount / 5 + 500;
        amount = amount / 6 + 501;
        amount = amount / 7 + 502;
        amount = amount / 8 + 503;
        amount = amount / 9 + 504;
        amount = amount / 10 + 505;
        amount = amount / 11 + 506;
        amount = amount / 12 + 507;
        amount = amount / 13 + 508;
        amount = amount / 14 + 509;
        amount = amount / 15 + 510;
        amount = amount / 16 + 511;
        ledger.total = amount;
    }

    public entry fun step_32(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 513;
        amount = amount / 3 + 514;
        amount = amount / 4 + 515;
        amount = amount / 5 + 516;
        amount = amount / 6 + 517;
        amount = amount / 7 + 518;
        amount = amount / 8 + 519;
        amount = amount / 9 + 520;
        amount = amount / 10 + 521;
        amount = amount / 11 + 522;
        amount = amount / 12 + 523;
        amount = amount / 13 + 524;
        amount = amount / 14 + 525;
        amount = amount / 15 + 526;
        amount = amount / 16 + 527;
        ledger.total = amount;
    }

    public entry fun step_33(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 529;
        amount = amount / 3 + 530;
        amount = amount / 4 + 531;
        amount = amount / 5 + 532;
        amount = amount / 6 + 533;
        amount = amount / 7 + 534;
        amount = amount / 8 + 535;
        amount = amount / 9 + 536;
        amount = amount / 10 + 537;
        amount = amount / 11 + 538;
        amount = amount / 12 + 539;
        amount = amount / 13 + 540;
        amount = amount / 14 + 541;
        amount = amount / 15 + 542;
        amount = amount / 16 + 543;
        ledger.total = amount;
    }

    public entry fun step_34(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 545;
        amount = amount / 3 + 546;
        amount = amount / 4 + 547;
        amount = amount / 5 + 548;
        amount = amount / 6 + 549;
        amount = amount / 7 + 550;
        amount = amount / 8 + 551;
        amount = amount / 9 + 552;
        amount = amount / 10 + 553;
        amount = amount / 11 + 554;
        amount = amount / 12 + 555;
        amount = amount / 13 + 556;
        amount = amount / 14 + 557;
        amount = amount / 15 + 558;
        amount = amount / 16 + 559;
        ledger.total = amount;
    }

    public entry fun step_35(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 561;
        amount = amount / 3 + 562;
        amount = amount / 4 + 563;
        amount = amount / 5 + 564;
        amount = amount / 6 + 565;
        amount = amount / 7 + 566;
        amount = amount / 8 + 567;
        amount = amount / 9 + 568;
        amount = amount / 10 + 569;
        amount = amount / 11 + 570;
        amount = amount / 12 + 571;
        amount = amount / 13 + 572;
        amount = amount / 14 + 573;
        amount = amount / 15 + 574;
        amount = amount / 16 + 575;
        ledger.total = amount;
    }

    public entry fun step_36(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 577;
        amount = amount / 3 + 578;
        amount = amount / 4 + 579;
        amount = amount / 5 + 580;
        amount = amount / 6 + 581;
        amount = amount / 7 + 582;
        amount = amount / 8 + 583;
        amount = amount / 9 + 584;
        amount = amount / 10 + 585;
        amount = amount / 11 + 586;
        amount = amount / 12 + 587;
        amount = amount / 13 + 588;
        amount = amount / 14 + 589;
        amount = amount / 15 + 590;
        amount = amount / 16 + 591;
        ledger.total = amount;
    }

    public entry fun step_37(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 593;
        amount = amount / 3 + 594;
        amount = amount / 4 + 595;
        amount = amount / 5 + 596;
        amount = amount / 6 + 597;
        amount = amount / 7 + 598;
        amount = amount / 8 + 599;
        amount = amount / 9 + 600;
        amount = amount / 10 + 601;
        amount = amount / 11 + 602;
        amount = amount / 12 + 603;
        amount = amount / 13 + 604;
        amount = amount / 14 + 605;
        amount = amount / 15 + 606;
        amount = amount / 16 + 607;
        ledger.total = amount;
    }

    public entry fun step_38(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 609;
        amount = amount / 3 + 610;
        amount = amount / 4 + 611;
        amount = amount / 5 + 612;
        amount = amount / 6 + 613;
        amount = amount / 7 + 614;
        amount = amount / 8 + 615;
        amount = amount / 9 + 616;
        amount = amount / 10 + 617;
        amount = amount / 11 + 618;
        amount = amount / 12 + 619;
        amount = amount / 13 + 620;
        amount = amount / 14 + 621;
        amount = amount / 15 + 622;
        amount = amount / 16 + 623;
        ledger.total = amount;
    }

    public entry fun step_39(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 625;
        amount = amount / 3 + 626;
        amount = amount / 4 + 627;
        amount = amount / 5 + 628;
        amount = amount / 6 + 629;
        amount = amount / 7 + 630;
        amount = amount / 8 + 631;
        amount = amount / 9 + 632;
        amount = amount / 10 + 633;
        amount = amount / 11 + 634;
        amount = amount / 12 + 635;
        amount = amount / 13 + 636;
        amount = amount / 14 + 637;
        amount = amount / 15 + 638;
        amount = amount / 16 + 639;
        ledger.total = amount;
    }

    public entry fun step_40(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 641;
        amount = amount / 3 + 642;
        amount = amount / 4 + 643;
        amount = amount / 5 + 644;
        amount = amount / 6 + 645;
        amount = amount / 7 + 646;
        amount = amount / 8 + 647;
        amount = amount / 9 + 648;
        amount = amount / 10 + 649;
        amount = amount / 11 + 650;
        amount = amount / 12 + 651;
        amount = amount / 13 + 652;
        amount = amount / 14 + 653;
        amount = amount / 15 + 654;
        amount = amount / 16 + 655;
        ledger.total = amount;
    }

    public entry fun step_41(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 657;
        amount = amount / 3 + 658;
        amount = amount / 4 + 659;
        amount = amount / 5 + 660;
        amount = amount / 6 + 661;
        amount = amount / 7 + 662;
        amount = amount / 8 + 663;
        amount = amount / 9 + 664;
        amount = amount / 10 + 665;
        amount = amount / 11 + 666;
        amount = amount / 12 + 667;
        amount = amount / 13 + 668;
        amount = amount / 14 + 669;
        amount = amount / 15 + 670;
        amount = amount / 16 + 671;
        ledger.total = amount;
    }

    public entry fun step_42(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 673;
        amount = amount / 3 + 674;
        amount = amount / 4 + 675;
        amount = amount / 5 + 676;
        amount = amount / 6 + 677;
        amount = amount / 7 + 678;
        amount = amount / 8 + 679;
        amount = amount / 9 + 680;
        amount = amount / 10 + 681;
        amount = amount / 11 + 682;
        amount = amount / 12 + 683;
        amount = amount / 13 + 684;
        amount = amount / 14 + 685;
        amount = amount / 15 + 686;
        amount = amount / 16 + 687;
        ledger.total = amount;
    }

    public entry fun step_43(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 689;
        amount = amount / 3 + 690;
        amount = amount / 4 + 691;
        amount = amount / 5 + 692;
        amount = amount / 6 + 693;
        amount = amount / 7 + 694;
        amount = amount / 8 + 695;
        amount = amount / 9 + 696;
        amount = amount / 10 + 697;
        amount = amount / 11 + 698;
        amount = amount / 12 + 699;
        amount = amount / 13 + 700;
        amount = amount / 14 + 701;
        amount = amount / 15 + 702;
        amount = amount / 16 + 703;
        ledger.total = amount;
    }

    public entry fun step_44(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 705;
        amount = amount / 3 + 706;
        amount = amount / 4 + 707;
        amount = amount / 5 + 708;
        amount = amount / 6 + 709;
        amount = amount / 7 + 710;
        amount = amount / 8 + 711;
        amount = amount / 9 + 712;
        amount = amount / 10 + 713;
        amount = amount / 11 + 714;
        amount = amount / 12 + 715;
        amount = amount / 13 + 716;
        amount = amount / 14 + 717;
        amount = amount / 15 + 718;
        amount = amount / 16 + 719;
        ledger.total = amount;
    }

    public entry fun step_45(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 721;
        amount = amount / 3 + 722;
        amount = amount / 4 + 723;
        amount = amount / 5 + 724;
        amount = amount / 6 + 725;
        amount = amount / 7 + 726;
        amount = amount / 8 + 727;
        amount = amount / 9 + 728;
        amount = amount / 10 + 729;
        amount = amount / 11 + 730;
        amount = amount / 12 + 731;
        amount = amount / 13 + 732;
        amount = amount / 14 + 733;
        amount = amount / 15 + 734;
        amount = amount / 16 + 735;
        ledger.total = amount;
    }

    public entry fun step_46(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 737;
        amount = amount / 3 + 738;
        amount = amount / 4 + 739;
        amount = amount / 5 + 740;
        amount = amount / 6 + 741;
        amount = amount / 7 + 742;
        amount = amount / 8 + 743;
        amount = amount / 9 + 744;
        amount = amount / 10 + 745;
        amount = amount / 11 + 746;
        amount = amount / 12 + 747;
        amount = amount / 13 + 748;
        amount = amount / 14 + 749;
        amount = amount / 15 + 750;
        amount = amount / 16 + 751;
        ledger.total = amount;
    }

    public entry fun step_47(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 753;
        amount = amount / 3 + 754;
        amount = amount / 4 + 755;
        amount = amount / 5 + 756;
        amount = amount / 6 + 757;
        amount = amount / 7 + 758;
        amount = amount / 8 + 759;
        amount = amount / 9 + 760;
        amount = amount / 10 + 761;
        amount = amount / 11 + 762;
        amount = amount / 12 + 763;
        amount = amount / 13 + 764;
        amount = amount / 14 + 765;
        amount = amount / 15 + 766;
        amount = amount / 16 + 767;
        ledger.total = amount;
    }

    public entry fun step_48(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 769;
        amount = amount / 3 + 770;
        amount = amount / 4 + 771;
        amount = amount / 5 + 772;
        amount = amount / 6 + 773;
        amount = amount / 7 + 774;
        amount = amount / 8 + 775;
        amount = amount / 9 + 776;
        amount = amount / 10 + 777;
        amount = amount / 11 + 778;
        amount = amount / 12 + 779;
        amount = amount / 13 + 780;
        amount = amount / 14 + 781;
        amount = amount / 15 + 782;
        amount = amount / 16 + 783;
        ledger.total = amount;
    }

    public entry fun step_49(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 785;
        amount = amount / 3 + 786;
        amount = amount / 4 + 787;
        amount = amount / 5 + 788;
        amount = amount / 6 + 789;
        amount = amount / 7 + 790;
        amount = amount / 8 + 791;
        amount = amount / 9 + 792;
        amount = amount / 10 + 793;
        amount = amount / 11 + 794;
        amount = amount / 12 + 795;
        amount = amount / 13 + 796;
        amount = amount / 14 + 797;
        amount = amount / 15 + 798;
        amount = amount / 16 + 799;
        ledger.total = amount;
    }

    public entry fun step_50(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 801;
        amount = amount / 3 + 802;
        amount = amount / 4 + 803;
        amount = amount / 5 + 804;
        amount = amount / 6 + 805;
        amount = amount / 7 + 806;
        amount = amount / 8 + 807;
        amount = amount / 9 + 808;
        amount = amount / 10 + 809;
        amount = amount / 11 + 810;
        amount = amount / 12 + 811;
        amount = amount / 13 + 812;
        amount = amount / 14 + 813;
        amount = amount / 15 + 814;
        amount = amount / 16 + 815;
        ledger.total = amount;
    }

    public entry fun step_51(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 817;
        amount = amount / 3 + 818;
        amount = amount / 4 + 819;
        amount = amount / 5 + 820;
        amount = amount / 6 + 821;
        amount = amount / 7 + 822;
        amount = amount / 8 + 823;
        amount = amount / 9 + 824;
        amount = amount / 10 + 825;
        amount = amount / 11 + 826;
        amount = amount / 12 + 827;
        amount = amount / 13 + 828;
        amount = amount / 14 + 829;
        amount = amount / 15 + 830;
        amount = amount / 16 + 831;
        ledger.total = amount;
    }

    public entry fun step_52(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 833;
        amount = amount / 3 + 834;
        amount = amount / 4 + 835;
        amount = amount / 5 + 836;
        amount = amount / 6 + 837;
        amount = amount / 7 + 838;
        amount = amount / 8 + 839;
        amount = amount / 9 + 840;
        amount = amount / 10 + 841;
        amount = amount / 11 + 842;
        amount = amount / 12 + 843;
        amount = amount / 13 + 844;
        amount = amount / 14 + 845;
        amount = amount / 15 + 846;
        amount = amount / 16 + 847;
        ledger.total = amount;
    }

    public entry fun step_53(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 849;
        amount = amount / 3 + 850;
        amount = amount / 4 + 851;
        amount = amount / 5 + 852;
        amount = amount / 6 + 853;
        amount = amount / 7 + 854;
        amount = amount / 8 + 855;
        amount = amount / 9 + 856;
        amount = amount / 10 + 857;
        amount = amount / 11 + 858;
        amount = amount / 12 + 859;
        amount = amount / 13 + 860;
        amount = amount / 14 + 861;
        amount = amount / 15 + 862;
        amount = amount / 16 + 863;
        ledger.total = amount;
    }

    public entry fun step_54(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 865;
        amount = amount / 3 + 866;
        amount = amount / 4 + 867;
        amount = amount / 5 + 868;
        amount = amount / 6 + 869;
        amount = amount / 7 + 870;
        amount = amount / 8 + 871;
        amount = amount / 9 + 872;
        amount = amount / 10 + 873;
        amount = amount / 11 + 874;
        amount = amount / 12 + 875;
        amount = amount / 13 + 876;
        amount = amount / 14 + 877;
        amount = amount / 15 + 878;
        amount = amount / 16 + 879;
        ledger.total = amount;
    }

    public entry fun step_55(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 881;
        amount = amount / 3 + 882;
        amount = amount / 4 + 883;
        amount = amount / 5 + 884;
        amount = amount / 6 + 885;
        amount = amount / 7 + 886;
        amount = amount / 8 + 887;
        amount = amount / 9 + 888;
        amount = amount / 10 + 889;
        amount = amount / 11 + 890;
        amount = amount / 12 + 891;
        amount = amount / 13 + 892;
        amount = amount / 14 + 893;
        amount = amount / 15 + 894;
        amount = amount / 16 + 895;
        ledger.total = amount;
    }

    public entry fun step_56(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 897;
        amount = amount / 3 + 898;
        amount = amount / 4 + 899;
        amount = amount / 5 + 900;
        amount = amount / 6 + 901;
        amount = amount / 7 + 902;
        amount = amount / 8 + 903;
        amount = amount / 9 + 904;
        amount = amount / 10 + 905;
        amount = amount / 11 + 906;
        amount = amount / 12 + 907;
        amount = amount / 13 + 908;
        amount = amount / 14 + 909;
        amount = amount / 15 + 910;
        amount = amount / 16 + 911;
        ledger.total = amount;
    }

    public entry fun step_57(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 913;
        amount = amount / 3 + 914;
        amount = amount / 4 + 915;
        amount = amount / 5 + 916;
        amount = amount / 6 + 917;
        amount = amount / 7 + 918;
        amount = amount / 8 + 919;
        amount = amount / 9 + 920;
        amount = amount / 10 + 921;
        amount = amount / 11 + 922;
        amount = amount / 12 + 923;
        amount = amount / 13 + 924;
        amount = amount / 14 + 925;
        amount = amount / 15 + 926;
        amount = amount / 16 + 927;
        ledger.total = amount;
    }

    public entry fun step_58(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 929;
        amount = amount / 3 + 930;
        amount = amount / 4 + 931;
        amount = amount / 5 + 932;
        amount = amount / 6 + 933;
        amount = amount / 7 + 934;
        amount = amount / 8 + 935;
        amount = amount / 9 + 936;
        amount = amount / 10 + 937;
        amount = amount / 11 + 938;
        amount = amount / 12 + 939;
        amount = amount / 13 + 940;
        amount = amount / 14 + 941;
        amount = amount / 15 + 942;
        amount = amount / 16 + 943;
        ledger.total = amount;
    }

    public entry fun step_59(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 945;
        amount = amount / 3 + 946;
        amount = amount / 4 + 947;
        amount = amount / 5 + 948;
        amount = amount / 6 + 949;
        amount = amount / 7 + 950;
        amount = amount / 8 + 951;
        amount = amount / 9 + 952;
        amount = amount / 10 + 953;
        amount = amount / 11 + 954;
        amount = amount / 12 + 955;
        amount = amount / 13 + 956;
        amount = amount / 14 + 957;
        amount = amount / 15 + 958;
        amount = amount / 16 + 959;
        ledger.total = amount;
    }

    public entry fun step_60(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 961;
        amount = amount / 3 + 962;
        amount = amount / 4 + 963;
        amount = amount / 5 + 964;
        amount = amount / 6 + 965;
        amount = amount / 7 + 966;
        amount = amount / 8 + 967;
        amount = amount / 9 + 968;
        amount = amount / 10 + 969;
        amount = amount / 11 + 970;
        amount = amount / 12 + 971;
        amount = amount / 13 + 972;
        amount = amount / 14 + 973;
        amount = amount / 15 + 974;
        amount = amount / 16 + 975;
        ledger.total = amount;
    }

    public entry fun step_61(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 977;
        amount = amount / 3 + 978;
        amount = amount / 4 + 979;
        amount = amount / 5 + 980;
        amount = amount / 6 + 981;
        amount = amount / 7 + 982;
        amount = amount / 8 + 983;
        amount = amount / 9 + 984;
        amount = amount / 10 + 985;
        amount = amount / 11 + 986;
        amount = amount / 12 + 987;
        amount = amount / 13 + 988;
        amount = amount / 14 + 989;
        amount = amount / 15 + 990;
        amount = amount / 16 + 991;
        ledger.total = amount;
    }

    public entry fun step_62(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 993;
        amount = amount / 3 + 994;
        amount = amount / 4 + 995;
        amount = amount / 5 + 996;
        amount = amount / 6 + 997;
        amount = amount / 7 + 998;
        amount = amount / 8 + 999;
        amount = amount / 9 + 1000;
        amount = amount / 10 + 1001;
        amount = amount / 11 + 1002;
        amount = amount / 12 + 1003;
        amount = amount / 13 + 1004;
        amount = amount / 14 + 1005;
        amount = amount / 15 + 1006;
        amount = amount / 16 + 1007;
        ledger.total = amount;
    }

    public entry fun step_63(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1009;
        amount = amount / 3 + 1010;
        amount = amount / 4 + 1011;
        amount = amount / 5 + 1012;
        amount = amount / 6 + 1013;
        amount = amount / 7 + 1014;
        amount = amount / 8 + 1015;
        amount = amount / 9 + 1016;
        amount = amount / 10 + 1017;
        amount = amount / 11 + 1018;
        amount = amount / 12 + 1019;
        amount = amount / 13 + 1020;
        amount = amount / 14 + 1021;
        amount = amount / 15 + 1022;
        amount = amount / 16 + 1023;
        ledger.total = amount;
    }

    public entry fun step_64(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1025;
        amount = amount / 3 + 1026;
        amount = amount / 4 + 1027;
        amount = amount / 5 + 1028;
        amount = amount / 6 + 1029;
        amount = amount / 7 + 1030;
        amount = amount / 8 + 1031;
        amount = amount / 9 + 1032;
        amount = amount / 10 + 1033;
        amount = amount / 11 + 1034;
        amount = amount / 12 + 1035;
        amount = amount / 13 + 1036;
        amount = amount / 14 + 1037;
        amount = amount / 15 + 1038;
        amount = amount / 16 + 1039;
        ledger.total = amount;
    }

    public entry fun step_65(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1041;
        amount = amount / 3 + 1042;
        amount = amount / 4 + 1043;
        amount = amount / 5 + 1044;
        amount = amount / 6 + 1045;
        amount = amount / 7 + 1046;
        amount = amount / 8 + 1047;
        amount = amount / 9 + 1048;
        amount = amount / 10 + 1049;
        amount = amount / 11 + 1050;
        amount = amount / 12 + 1051;
        amount = amount / 13 + 1052;
        amount = amount / 14 + 1053;
        amount = amount / 15 + 1054;
        amount = amount / 16 + 1055;
        ledger.total = amount;
    }

    public entry fun step_66(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1057;
        amount = amount / 3 + 1058;
        amount = amount / 4 + 1059;
        amount = amount / 5 + 1060;
        amount = amount / 6 + 1061;
        amount = amount / 7 + 1062;
        amount = amount / 8 + 1063;
        amount = amount / 9 + 1064;
        amount = amount / 10 + 1065;
        amount = amount / 11 + 1066;
        amount = amount / 12 + 1067;
        amount = amount / 13 + 1068;
        amount = amount / 14 + 1069;
        amount = amount / 15 + 1070;
        amount = amount / 16 + 1071;
        ledger.total = amount;
    }

    public entry fun step_67(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1073;
        amount = amount / 3 + 1074;
        amount = amount / 4 + 1075;
        amount = amount / 5 + 1076;
        amount = amount / 6 + 1077;
        amount = amount / 7 + 1078;
        amount = amount / 8 + 1079;
        amount = amount / 9 + 1080;
        amount = amount / 10 + 1081;
        amount = amount / 11 + 1082;
        amount = amount / 12 + 1083;
        amount = amount / 13 + 1084;
        amount = amount / 14 + 1085;
        amount = amount / 15 + 1086;
        amount = amount / 16 + 1087;
        ledger.total = amount;
    }

    public entry fun step_68(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1089;
        amount = amount / 3 + 1090;
        amount = amount / 4 + 1091;
        amount = amount / 5 + 1092;
        amount = amount / 6 + 1093;
        amount = amount / 7 + 1094;
        amount = amount / 8 + 1095;
        amount = amount / 9 + 1096;
        amount = amount / 10 + 1097;
        amount = amount / 11 + 1098;
        amount = amount / 12 + 1099;
        amount = amount / 13 + 1100;
        amount = amount / 14 + 1101;
        amount = amount / 15 + 1102;
        amount = amount / 16 + 1103;
        ledger.total = amount;
    }

    public entry fun step_69(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1105;
        amount = amount / 3 + 1106;
        amount = amount / 4 + 1107;
        amount = amount / 5 + 1108;
        amount = amount / 6 + 1109;
        amount = amount / 7 + 1110;
        amount = amount / 8 + 1111;
        amount = amount / 9 + 1112;
        amount = amount / 10 + 1113;
        amount = amount / 11 + 1114;
        amount = amount / 12 + 1115;
        amount = amount / 13 + 1116;
        amount = amount / 14 + 1117;
        amount = amount / 15 + 1118;
        amount = amount / 16 + 1119;
        ledger.total = amount;
    }

    public entry fun step_70(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1121;
        amount = amount / 3 + 1122;
        amount = amount / 4 + 1123;
        amount = amount / 5 + 1124;
        amount = amount / 6 + 1125;
        amount = amount / 7 + 1126;
        amount = amount / 8 + 1127;
        amount = amount / 9 + 1128;
        amount = amount / 10 + 1129;
        amount = amount / 11 + 1130;
        amount = amount / 12 + 1131;
        amount = amount / 13 + 1132;
        amount = amount / 14 + 1133;
        amount = amount / 15 + 1134;
        amount = amount / 16 + 1135;
        ledger.total = amount;
    }

    public entry fun step_71(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1137;
        amount = amount / 3 + 1138;
        amount = amount / 4 + 1139;
        amount = amount / 5 + 1140;
        amount = amount / 6 + 1141;
        amount = amount / 7 + 1142;
        amount = amount / 8 + 1143;
        amount = amount / 9 + 1144;
        amount = amount / 10 + 1145;
        amount = amount / 11 + 1146;
        amount = amount / 12 + 1147;
        amount = amount / 13 + 1148;
        amount = amount / 14 + 1149;
        amount = amount / 15 + 1150;
        amount = amount / 16 + 1151;
        ledger.total = amount;
    }

    public entry fun step_72(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1153;
        amount = amount / 3 + 1154;
        amount = amount / 4 + 1155;
        amount = amount / 5 + 1156;
        amount = amount / 6 + 1157;
        amount = amount / 7 + 1158;
        amount = amount / 8 + 1159;
        amount = amount / 9 + 1160;
        amount = amount / 10 + 1161;
        amount = amount / 11 + 1162;
        amount = amount / 12 + 1163;
        amount = amount / 13 + 1164;
        amount = amount / 14 + 1165;
        amount = amount / 15 + 1166;
        amount = amount / 16 + 1167;
        ledger.total = amount;
    }

    public entry fun step_73(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1169;
        amount = amount / 3 + 1170;
        amount = amount / 4 + 1171;
        amount = amount / 5 + 1172;
        amount = amount / 6 + 1173;
        amount = amount / 7 + 1174;
        amount = amount / 8 + 1175;
        amount = amount / 9 + 1176;
        amount = amount / 10 + 1177;
        amount = amount / 11 + 1178;
        amount = amount / 12 + 1179;
        amount = amount / 13 + 1180;
        amount = amount / 14 + 1181;
        amount = amount / 15 + 1182;
        amount = amount / 16 + 1183;
        ledger.total = amount;
    }

    public entry fun step_74(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1185;
        amount = amount / 3 + 1186;
        amount = amount / 4 + 1187;
        amount = amount / 5 + 1188;
        amount = amount / 6 + 1189;
        amount = amount / 7 + 1190;
        amount = amount / 8 + 1191;
        amount = amount / 9 + 1192;
        amount = amount / 10 + 1193;
        amount = amount / 11 + 1194;
        amount = amount / 12 + 1195;
        amount = amount / 13 + 1196;
        amount = amount / 14 + 1197;
        amount = amount / 15 + 1198;
        amount = amount / 16 + 1199;
        ledger.total = amount;
    }

    public entry fun step_75(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1201;
        amount = amount / 3 + 1202;
        amount = amount / 4 + 1203;
        amount = amount / 5 + 1204;
        amount = amount / 6 + 1205;
        amount = amount / 7 + 1206;
        amount = amount / 8 + 1207;
        amount = amount / 9 + 1208;
        amount = amount / 10 + 1209;
        amount = amount / 11 + 1210;
        amount = amount / 12 + 1211;
        amount = amount / 13 + 1212;
        amount = amount / 14 + 1213;
        amount = amount / 15 + 1214;
        amount = amount / 16 + 1215;
        ledger.total = amount;
    }

    public entry fun step_76(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1217;
        amount = amount / 3 + 1218;
        amount = amount / 4 + 1219;
        amount = amount / 5 + 1220;
        amount = amount / 6 + 1221;
        amount = amount / 7 + 1222;
        amount = amount / 8 + 1223;
        amount = amount / 9 + 1224;
        amount = amount / 10 + 1225;
        amount = amount / 11 + 1226;
        amount = amount / 12 + 1227;
        amount = amount / 13 + 1228;
        amount = amount / 14 + 1229;
        amount = amount / 15 + 1230;
        amount = amount / 16 + 1231;
        ledger.total = amount;
    }

    public entry fun step_77(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1233;
        amount = amount / 3 + 1234;
        amount = amount / 4 + 1235;
        amount = amount / 5 + 1236;
        amount = amount / 6 + 1237;
        amount = amount / 7 + 1238;
        amount = amount / 8 + 1239;
        amount = amount / 9 + 1240;
        amount = amount / 10 + 1241;
        amount = amount / 11 + 1242;
        amount = amount / 12 + 1243;
        amount = amount / 13 + 1244;
        amount = amount / 14 + 1245;
        amount = amount / 15 + 1246;
        amount = amount / 16 + 1247;
        ledger.total = amount;
    }

    public entry fun step_78(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1249;
        amount = amount / 3 + 1250;
        amount = amount / 4 + 1251;
        amount = amount / 5 + 1252;
        amount = amount / 6 + 1253;
        amount = amount / 7 + 1254;
        amount = amount / 8 + 1255;
        amount = amount / 9 + 1256;
        amount = amount / 10 + 1257;
        amount = amount / 11 + 1258;
        amount = amount / 12 + 1259;
        amount = amount / 13 + 1260;
        amount = amount / 14 + 1261;
        amount = amount / 15 + 1262;
        amount = amount / 16 + 1263;
        ledger.total = amount;
    }

    public entry fun step_79(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1265;
        amount = amount / 3 + 1266;
        amount = amount / 4 + 1267;
        amount = amount / 5 + 1268;
        amount = amount / 6 + 1269;
        amount = amount / 7 + 1270;
        amount = amount / 8 + 1271;
        amount = amount / 9 + 1272;
        amount = amount / 10 + 1273;
        amount = amount / 11 + 1274;
        amount = amount / 12 + 1275;
        amount = amount / 13 + 1276;
        amount = amount / 14 + 1277;
        amount = amount / 15 + 1278;
        amount = amount / 16 + 1279;
        ledger.total = amount;
    }

    public entry fun step_80(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1281;
        amount = amount / 3 + 1282;
        amount = amount / 4 + 1283;
        amount = amount / 5 + 1284;
        amount = amount / 6 + 1285;
        amount = amount / 7 + 1286;
        amount = amount / 8 + 1287;
        amount = amount / 9 + 1288;
        amount = amount / 10 + 1289;
        amount = amount / 11 + 1290;
        amount = amount / 12 + 1291;
        amount = amount / 13 + 1292;
        amount = amount / 14 + 1293;
        amount = amount / 15 + 1294;
        amount = amount / 16 + 1295;
        ledger.total = amount;
    }

    public entry fun step_81(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1297;
        amount = amount / 3 + 1298;
        amount = amount / 4 + 1299;
        amount = amount / 5 + 1300;
        amount = amount / 6 + 1301;
        amount = amount / 7 + 1302;
        amount = amount / 8 + 1303;
        amount = amount / 9 + 1304;
        amount = amount / 10 + 1305;
        amount = amount / 11 + 1306;
        amount = amount / 12 + 1307;
        amount = amount / 13 + 1308;
        amount = amount / 14 + 1309;
        amount = amount / 15 + 1310;
        amount = amount / 16 + 1311;
        ledger.total = amount;
    }

    public entry fun step_82(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1313;
        amount = amount / 3 + 1314;
        amount = amount / 4 + 1315;
        amount = amount / 5 + 1316;
        amount = amount / 6 + 1317;
        amount = amount / 7 + 1318;
        amount = amount / 8 + 1319;
        amount = amount / 9 + 1320;
        amount = amount / 10 + 1321;
        amount = amount / 11 + 1322;
        amount = amount / 12 + 1323;
        amount = amount / 13 + 1324;
        amount = amount / 14 + 1325;
        amount = amount / 15 + 1326;
        amount = amount / 16 + 1327;
        ledger.total = amount;
    }

    public entry fun step_83(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1329;
        amount = amount / 3 + 1330;
        amount = amount / 4 + 1331;
        amount = amount / 5 + 1332;
        amount = amount / 6 + 1333;
        amount = amount / 7 + 1334;
        amount = amount / 8 + 1335;
        amount = amount / 9 + 1336;
        amount = amount / 10 + 1337;
        amount = amount / 11 + 1338;
        amount = amount / 12 + 1339;
        amount = amount / 13 + 1340;
        amount = amount / 14 + 1341;
        amount = amount / 15 + 1342;
        amount = amount / 16 + 1343;
        ledger.total = amount;
    }

    public entry fun step_84(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1345;
        amount = amount / 3 + 1346;
        amount = amount / 4 + 1347;
        amount = amount / 5 + 1348;
        amount = amount / 6 + 1349;
        amount = amount / 7 + 1350;
        amount = amount / 8 + 1351;
        amount = amount / 9 + 1352;
        amount = amount / 10 + 1353;
        amount = amount / 11 + 1354;
        amount = amount / 12 + 1355;
        amount = amount / 13 + 1356;
        amount = amount / 14 + 1357;
        amount = amount / 15 + 1358;
        amount = amount / 16 + 1359;
        ledger.total = amount;
    }

    public entry fun step_85(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1361;
        amount = amount / 3 + 1362;
        amount = amount / 4 + 1363;
        amount = amount / 5 + 1364;
        amount = amount / 6 + 1365;
        amount = amount / 7 + 1366;
        amount = amount / 8 + 1367;
        amount = amount / 9 + 1368;
        amount = amount / 10 + 1369;
        amount = amount / 11 + 1370;
        amount = amount / 12 + 1371;
        amount = amount / 13 + 1372;
        amount = amount / 14 + 1373;
        amount = amount / 15 + 1374;
        amount = amount / 16 + 1375;
        ledger.total = amount;
    }

    public entry fun step_86(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1377;
        amount = amount / 3 + 1378;
        amount = amount / 4 + 1379;
        amount = amount / 5 + 1380;
        amount = amount / 6 + 1381;
        amount = amount / 7 + 1382;
        amount = amount / 8 + 1383;
        amount = amount / 9 + 1384;
        amount = amount / 10 + 1385;
        amount = amount / 11 + 1386;
        amount = amount / 12 + 1387;
        amount = amount / 13 + 1388;
        amount = amount / 14 + 1389;
        amount = amount / 15 + 1390;
        amount = amount / 16 + 1391;
        ledger.total = amount;
    }

    public entry fun step_87(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1393;
        amount = amount / 3 + 1394;
        amount = amount / 4 + 1395;
        amount = amount / 5 + 1396;
        amount = amount / 6 + 1397;
        amount = amount / 7 + 1398;
        amount = amount / 8 + 1399;
        amount = amount / 9 + 1400;
        amount = amount / 10 + 1401;
        amount = amount / 11 + 1402;
        amount = amount / 12 + 1403;
        amount = amount / 13 + 1404;
        amount = amount / 14 + 1405;
        amount = amount / 15 + 1406;
        amount = amount / 16 + 1407;
        ledger.total = amount;
    }

    public entry fun step_88(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1409;
        amount = amount / 3 + 1410;
        amount = amount / 4 + 1411;
        amount = amount / 5 + 1412;
        amount = amount / 6 + 1413;
        amount = amount / 7 + 1414;
        amount = amount / 8 + 1415;
        amount = amount / 9 + 1416;
        amount = amount / 10 + 1417;
        amount = amount / 11 + 1418;
        amount = amount / 12 + 1419;
        amount = amount / 13 + 1420;
        amount = amount / 14 + 1421;
        amount = amount / 15 + 1422;
        amount = amount / 16 + 1423;
        ledger.total = amount;
    }

    public entry fun step_89(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1425;
        amount = amount / 3 + 1426;
        amount = amount / 4 + 1427;
        amount = amount / 5 + 1428;
        amount = amount / 6 + 1429;
        amount = amount / 7 + 1430;
        amount = amount / 8 + 1431;
        amount = amount / 9 + 1432;
        amount = amount / 10 + 1433;
        amount = amount / 11 + 1434;
        amount = amount / 12 + 1435;
        amount = amount / 13 + 1436;
        amount = amount / 14 + 1437;
        amount = amount / 15 + 1438;
        amount = amount / 16 + 1439;
        ledger.total = amount;
    }

    public entry fun step_90(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1441;
        amount = amount / 3 + 1442;
        amount = amount / 4 + 1443;
        amount = amount / 5 + 1444;
        amount = amount / 6 + 1445;
        amount = amount / 7 + 1446;
        amount = amount / 8 + 1447;
        amount = amount / 9 + 1448;
        amount = amount / 10 + 1449;
        amount = amount / 11 + 1450;
        amount = amount / 12 + 1451;
        amount = amount / 13 + 1452;
        amount = amount / 14 + 1453;
        amount = amount / 15 + 1454;
        amount = amount / 16 + 1455;
        ledger.total = amount;
    }

    public entry fun step_91(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1457;
        amount = amount / 3 + 1458;
        amount = amount / 4 + 1459;
        amount = amount / 5 + 1460;
        amount = amount / 6 + 1461;
        amount = amount / 7 + 1462;
        amount = amount / 8 + 1463;
        amount = amount / 9 + 1464;
        amount = amount / 10 + 1465;
        amount = amount / 11 + 1466;
        amount = amount / 12 + 1467;
        amount = amount / 13 + 1468;
        amount = amount / 14 + 1469;
        amount = amount / 15 + 1470;
        amount = amount / 16 + 1471;
        ledger.total = amount;
    }

    public entry fun step_92(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1473;
        amount = amount / 3 + 1474;
        amount = amount / 4 + 1475;
        amount = amount / 5 + 1476;
        amount = amount / 6 + 1477;
        amount = amount / 7 + 1478;
        amount = amount / 8 + 1479;
        amount = amount / 9 + 1480;
        amount = amount / 10 + 1481;
        amount = amount / 11 + 1482;
        amount = amount / 12 + 1483;
        amount = amount / 13 + 1484;
        amount = amount / 14 + 1485;
        amount = amount / 15 + 1486;
        amount = amount / 16 + 1487;
        ledger.total = amount;
    }

    public entry fun step_93(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1489;
        amount = amount / 3 + 1490;
        amount = amount / 4 + 1491;
        amount = amount / 5 + 1492;
        amount = amount / 6 + 1493;
        amount = amount / 7 + 1494;
        amount = amount / 8 + 1495;
        amount = amount / 9 + 1496;
        amount = amount / 10 + 1497;
        amount = amount / 11 + 1498;
        amount = amount / 12 + 1499;
        amount = amount / 13 + 1500;
        amount = amount / 14 + 1501;
        amount = amount / 15 + 1502;
        amount = amount / 16 + 1503;
        ledger.total = amount;
    }

    public entry fun step_94(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1505;
        amount = amount / 3 + 1506;
        amount = amount / 4 + 1507;
        amount = amount / 5 + 1508;
        amount = amount / 6 + 1509;
        amount = amount / 7 + 1510;
        amount = amount / 8 + 1511;
        amount = amount / 9 + 1512;
        amount = amount / 10 + 1513;
        amount = amount / 11 + 1514;
        amount = amount / 12 + 1515;
        amount = amount / 13 + 1516;
        amount = amount / 14 + 1517;
        amount = amount / 15 + 1518;
        amount = amount / 16 + 1519;
        ledger.total = amount;
    }

    public entry fun step_95(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1521;
        amount = amount / 3 + 1522;
        amount = amount / 4 + 1523;
        amount = amount / 5 + 1524;
        amount = amount / 6 + 1525;
        amount = amount / 7 + 1526;
        amount = amount / 8 + 1527;
        amount = amount / 9 + 1528;
        amount = amount / 10 + 1529;
        amount = amount / 11 + 1530;
        amount = amount / 12 + 1531;
        amount = amount / 13 + 1532;
        amount = amount / 14 + 1533;
        amount = amount / 15 + 1534;
        amount = amount / 16 + 1535;
        ledger.total = amount;
    }

    public entry fun step_96(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1537;
        amount = amount / 3 + 1538;
        amount = amount / 4 + 1539;
        amount = amount / 5 + 1540;
        amount = amount / 6 + 1541;
        amount = amount / 7 + 1542;
        amount = amount / 8 + 1543;
        amount = amount / 9 + 1544;
        amount = amount / 10 + 1545;
        amount = amount / 11 + 1546;
        amount = amount / 12 + 1547;
        amount = amount / 13 + 1548;
        amount = amount / 14 + 1549;
        amount = amount / 15 + 1550;
        amount = amount / 16 + 1551;
        ledger.total = amount;
    }

    public entry fun step_97(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1553;
        amount = amount / 3 + 1554;
        amount = amount / 4 + 1555;
        amount = amount / 5 + 1556;
        amount = amount / 6 + 1557;
        amount = amount / 7 + 1558;
        amount = amount / 8 + 1559;
        amount = amount / 9 + 1560;
        amount = amount / 10 + 1561;
        amount = amount / 11 + 1562;
        amount = amount / 12 + 1563;
        amount = amount / 13 + 1564;
        amount = amount / 14 + 1565;
        amount = amount / 15 + 1566;
        amount = amount / 16 + 1567;
        ledger.total = amount;
    }

    public entry fun step_98(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1569;
        amount = amount / 3 + 1570;
        amount = amount / 4 + 1571;
        amount = amount / 5 + 1572;
        amount = amount / 6 + 1573;
        amount = amount / 7 + 1574;
        amount = amount / 8 + 1575;
        amount = amount / 9 + 1576;
        amount = amount / 10 + 1577;
        amount = amount / 11 + 1578;
        amount = amount / 12 + 1579;
        amount = amount / 13 + 1580;
        amount = amount / 14 + 1581;
        amount = amount / 15 + 1582;
        amount = amount / 16 + 1583;
        ledger.total = amount;
    }

    public entry fun step_99(amount: u64) acquires Ledger {
        let ledger = borrow_global_mut<Ledger>(@example);
        amount = amount / 2 + 1585;
        amount = amount / 3 + 1586;
        amount = amount / 4 + 1587;
        amount = amount / 5 + 1588;
        amount = amount / 6 + 1589;
        amount = amount / 7 + 1590;
        amount = amount / 8 + 1591;
        amount = amount / 9 + 1592;
        amount = amount / 10 + 1593;
        amount = amount / 11 + 1594;
        amount = amount / 12 + 1595;
        amount = amount / 13 + 1596;
        amount = amount / 14 + 1597;
        amount = amount / 15 + 1598;
        amount = amount / 16 + 1599;
        ledger.total = amount;
    }
}
